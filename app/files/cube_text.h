// A .cube file as lines of words and numbers, without its comments.
#pragma once

#include <stdio.h>

#include "base/status.h"

struct cube_text {
    FILE *stream;
    const char *path;
    unsigned long line_number;
    char line[4096];
    char *rest; // What has not been taken of the line. NULL once the file has ended.
};

// As FAIL, for a fault in the file. It needs a format and at least one value.
#define FAIL_AT(text, line_number, format, ...) \
    FAIL(STATUS_BAD_INPUT, "%s: line %lu: " format, (text)->path, line_number, __VA_ARGS__)
#define FAIL_HERE(text, ...) FAIL_AT(text, (text)->line_number, __VA_ARGS__)

// Moves to the next line that has a word.
enum status cube_text_next_line(struct cube_text *text);

// Takes the next word only if it is `word`, in upper or lower case, and returns whether it did.
bool cube_text_take_word(struct cube_text *text, const char *word);

bool cube_text_is_at_number(const struct cube_text *text);

// The rest of the line must be exactly `count` finite numbers. The thread must be in the C locale.
enum status cube_text_take_numbers(struct cube_text *text, int count, float *out);
