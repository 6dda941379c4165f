// A text file that grows by whole lines, and is valid whenever the process is killed or the disk
// fills. It may have an ending, such as JSON's closing brackets, which is kept after the last line.
//
// Nothing waits in the stream's buffer, where a forked child would write it again as it exits.
#pragma once

#include <sys/types.h>

#include "base/output_file.h"

struct text_range {
    const char *start;
    size_t size;
};

struct growing_file {
    struct output_file output;          // Call output_file_begin on it first.
    off_t lines_end, ending_start, end; // Only for an ordinary file with an ending.
};

// After a failure, the file holds whole lines and its last ending.
//
// A file with an ending must allow blanks between its lines. A pipe or a device cannot take an
// ending back, so give it one only with its last lines.
enum status growing_file_add(struct growing_file *file, struct text_range lines,
                             struct text_range ending);
