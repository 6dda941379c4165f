// A file's bytes in memory, of which only those that are looked at are read.
#pragma once

#include "base/status.h"
#include "files/formats/bytes.h"
#include "os/files.h"

// Start with a zeroed struct, and close it even after a failure. Messages omit the file's name.
struct mapped_file {
    FILE *stream;
    char path[PATH_BYTES]; // For OpenEXR, which opens files itself. A temporary one needs /proc.
    struct bytes bytes;
};

// A pipe is copied to a temporary file, unless `check_start` refuses its first bytes.
enum status mapped_file_open(struct mapped_file *file, const char *name,
                             enum status (*check_start)(struct bytes start));

// Creates an empty file in no folder. `bytes` stays empty until the file is written and mapped.
enum status mapped_file_create_temporary(struct mapped_file *file);
enum status mapped_file_map(struct mapped_file *file);

void mapped_file_close(struct mapped_file *file);
