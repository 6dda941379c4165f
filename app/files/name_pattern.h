// The name given to -o, in which %d or %04d stands for the frame's number, and %% for a percent
// sign. Any other % is just that, as in my%20dog.png.
#pragma once

#include <stdint.h>

#include "base/names.h"

struct file_name pattern_name(const char *pattern, uint64_t frame_number);
bool pattern_is_numbered(const char *pattern);

// Whether any of the first `frame_count` frames has a name that leads to the same file as `path`.
bool pattern_reaches(const char *pattern, uint64_t frame_count, const char *path);
