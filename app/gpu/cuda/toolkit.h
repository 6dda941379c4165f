// The toolkit's libraries that the program can do without, opened at run time.
#pragma once

#include <stddef.h>

#include "base/names.h"
#include "base/status.h"

struct toolkit_symbol {
    const char *name;
    void *pointer; // The address of the function pointer to fill in.
};

struct toolkit_library {
    const char *name;      // "nvrtc" for libnvrtc.so.
    const char *companion; // A library that it needs, which the loader would not seek beside it.
    const struct toolkit_symbol *symbols;
    size_t symbol_count;
};

// Opens the newest version whose code the driver can run, from the loader's path or else a
// toolkit's folder. The library stays open.
enum status toolkit_open(const struct toolkit_library *library);

// The include folder of the first toolkit that has its headers.
struct file_name toolkit_headers(void);
