// The toolkit's libraries that the program can do without, opened at run time.
#pragma once

#include <stddef.h>

#include "base/names.h"
#include "base/status.h"

struct toolkit_symbol {
    const char *name;
    void *pointer; // To the function pointer that gets it.
};

struct toolkit_library {
    const char *name;      // "nvrtc" for libnvrtc.so.
    const char *companion; // One that it needs, and that the loader would not look for beside it.
    const struct toolkit_symbol *symbols;
    size_t symbol_count;
};

// Takes the newest whose code the driver can run, from the loader's path or else a toolkit's
// folder. It stays open.
enum status toolkit_open(const struct toolkit_library *library);

// The folder of the first toolkit that has its headers.
struct file_name toolkit_headers(void);
