// Small pieces of text for people.
#pragma once

#include <stdio.h>
#include <string.h>

#include "base/status.h"

static inline bool starts_with(const char *text, const char *start)
{
    return !strncmp(text, start, strlen(start));
}

// In characters, as utf8_take counts them.
int text_length(const char *text);

// Adds to the string in an array, as far as there is room.
#define APPEND(array, ...) text_append(array, sizeof(array), __VA_ARGS__)
PRINTF_LIKE(3) void text_append(char *text, size_t room, const char *format, ...);

// A few words, as a value. In `f(phrase(...).text)`, the text lasts until f has returned.
struct phrase {
    char text[256];
};
PRINTF_LIKE(1) struct phrase phrase(const char *format, ...);

// To about three figures, with its unit: "452 µs", "2.49 ms". NAN is a dash.
struct phrase duration_text(double microseconds);
