// Saves frames under the name given to -o, in which %d or %04d stands for the frame's number.
#pragma once

#include "core/extent.h"
#include "core/status.h"

bool picture_name_is_numbered(const char *pattern);

// Finds a wrong extension or an unwritable place before the run, and changes nothing.
enum status picture_check_name(const char *pattern);

enum status picture_save(const char *pattern, uint64_t frame_number, struct extent size,
                         const uint8_t *rgba);
