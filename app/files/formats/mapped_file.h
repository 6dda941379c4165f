// A file's bytes in memory, of which only those that are looked at are read.
#pragma once

#include <limits.h>
#include <stdio.h>

#include "base/status.h"
#include "files/formats/bytes.h"

// It starts as zeros, and closing is due even after a failure. Messages leave out its name.
struct mapped_file {
    FILE *stream;
    char path[PATH_MAX]; // It opens the same bytes again.
    struct bytes bytes;
};

// A pipe is copied to a temporary file, unless `check_start` refuses its first bytes.
enum status mapped_file_open(struct mapped_file *file, const char *name,
                             enum status (*check_start)(struct bytes start));

// An empty file in no folder. It has no bytes until it has been written and then mapped.
enum status mapped_file_create_temporary(struct mapped_file *file);
enum status mapped_file_map(struct mapped_file *file);

// One of an open file's bytes, in memory alone: the file on the disk stays as it is.
enum status mapped_file_change_byte(const uint8_t *byte, uint8_t value);

void mapped_file_close(struct mapped_file *file);
