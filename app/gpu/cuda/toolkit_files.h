// Where a toolkit's files are, and what they are called, on Linux and on Windows.
#pragma once

#include "base/text.h"
#include "gpu/cuda/toolkit.h"

// The folders that may hold a toolkit, the best first. Any may be NULL.
struct toolkit_roots {
    const char *folders[5];
};

struct toolkit_roots toolkit_roots(void);

struct phrase toolkit_file_name(const char *library, int major);

// Both give NULL if the library or the symbol is not there.
void *toolkit_open_file(const struct toolkit_library *library, int major);
void *toolkit_look_up(void *file, const char *symbol);
