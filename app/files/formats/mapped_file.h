// A file's bytes in memory, of which only those that are looked at are read.
#pragma once

#include "base/status.h"
#include "files/formats/bytes.h"
#include "os/files.h"

// It starts as zeros, and closing is due even after a failure. Messages leave out its name.
struct mapped_file {
    FILE *stream;
    char path[PATH_BYTES]; // For OpenEXR, which opens files itself. It needs Linux's /proc.
    struct bytes bytes;
};

// A pipe is copied to a temporary file, unless `check_start` refuses its first bytes.
enum status mapped_file_open(struct mapped_file *file, const char *name,
                             enum status (*check_start)(struct bytes start));

// An empty file in no folder. It has no bytes until it has been written and then mapped.
enum status mapped_file_create_temporary(struct mapped_file *file);
enum status mapped_file_map(struct mapped_file *file);

void mapped_file_close(struct mapped_file *file);
