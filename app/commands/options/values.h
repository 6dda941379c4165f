// Options' values as text. A reader takes all of the text or none of it.
#pragma once

#include "base/extent.h"

bool read_count(const char *text, uint64_t low, uint64_t high, uint64_t *out);
bool read_number(const char *text, float low, float high, float *out);
// Two, with a comma between them.
bool read_pair(const char *text, float low, float high, float *first, float *second);
bool read_size(const char *text, struct extent *out);

// `names` ends in NULL.
bool read_name(const char *text, const char *const *names, int *out);

// NAME, which gives a count of 0, or NAME:COUNT with a count from 1 to `high`.
bool read_name_and_count(const char *text, const char *const *names, uint64_t high, int *name,
                         uint64_t *count);

struct value_text {
    char text[24];
};
struct value_text write_name_and_count(const char *name, uint32_t count);

// An index, or a UUID with or without nvidia-smi's "GPU-".
bool is_device_name(const char *text);
