// A file that appears whole or not at all. It is written under another name and then renamed, so an
// existing file survives any failure. A device, a pipe or an open descriptor is written to
// directly.
#pragma once

#include <limits.h>
#include <stdio.h>

#include "base/status.h"

struct output_file {
    FILE *stream;
    char name[PATH_MAX];      // As the user gave it.
    char target[PATH_MAX];    // With links followed.
    char temporary[PATH_MAX]; // Empty when writing directly.
};

// Keeps the standard output for the one file that names it. What is printed then goes to stderr.
enum status output_file_reserve_stdout(void);

// A path that cannot be written is STATUS_BAD_INPUT.
enum status output_file_open(struct output_file *file, const char *path);

// The same for an option's file, whose name must have that extension unless it is a device or pipe.
// Otherwise `--timings photo.jpg`, with the CSV's name forgotten, would replace the photo.
enum status output_file_open_as(struct output_file *file, const char *path, const char *option,
                                const char *extension);

// Whether both are open, and one would replace the other.
bool output_files_collide(const struct output_file *a, const struct output_file *b);

// If any write so far has failed, so does this, and it discards the file.
enum status output_file_check(struct output_file *file);

// Either closes the file. Discarding one that is not open does nothing.
enum status output_file_commit(struct output_file *file);
void output_file_discard(struct output_file *file);
