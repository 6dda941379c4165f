// A file that appears whole or not at all. It is written under another name and then renamed, so an
// existing file survives any failure. A device or pipe is written to directly.
#pragma once

#include <limits.h>
#include <stdio.h>

#include "core/status.h"

struct output_file {
    FILE *stream;
    char name[PATH_MAX];      // As the user gave it.
    char target[PATH_MAX];    // With links followed.
    char temporary[PATH_MAX]; // Empty when writing directly.
};

// A path that cannot be written is STATUS_BAD_INPUT.
enum status output_file_open(struct output_file *file, const char *path);

// Fails if any write so far has.
enum status output_file_check(const struct output_file *file);

// Either closes the file. Discarding one that is not open does nothing.
enum status output_file_commit(struct output_file *file);
void output_file_discard(struct output_file *file);
