#include "gpu/cuda/toolkit.h"

#include <stdio.h>
#include <string.h>

#include "gpu/cuda/driver.h"
#include "gpu/cuda/toolkit_files.h"

#define OLDEST_MAJOR 12
#define MAJOR_WITH_NO_DRIVER 13 // A kernel's errors can be found with no GPU.

struct file_name toolkit_headers(void)
{
    const struct toolkit_roots roots = toolkit_roots();
    struct file_name name = {"/"};
    for (size_t i = 0; i < COUNT_OF(roots.folders); i++) {
        if (roots.folders[i])
            snprintf(name.text, sizeof name.text, "%s/include/cuda_fp16.h", roots.folders[i]);
        if (os_facts_of_name(name.text).kind == KIND_ORDINARY)
            break;
    }
    *strrchr(name.text, '/') = '\0';
    return name;
}

static int newest_major(void)
{
    int version = 0;
    if (cuda_load() == STATUS_OK && CU(cuDriverGetVersion, &version) == STATUS_OK)
        return version / 1000;
    failure_forget();
    return MAJOR_WITH_NO_DRIVER;
}

enum status toolkit_open(const struct toolkit_library *library)
{
    void *handle = NULL;
    const int newest = newest_major();
    for (int major = newest; major >= OLDEST_MAJOR && !handle; major--)
        handle = toolkit_open_file(library, major);
    if (!handle)
        return FAIL(STATUS_UNAVAILABLE,
                    "%s was not found: it comes with the CUDA toolkit, whose folder "
                    "CUDA_HOME can name",
                    toolkit_file_name(library->name, newest).text);

    for (size_t i = 0; i < library->symbol_count; i++) {
        const struct toolkit_symbol *symbol = &library->symbols[i];
        void *function = toolkit_look_up(handle, symbol->name);
        if (!function)
            return FAIL(STATUS_UNAVAILABLE, "lib%s has no %s", library->name, symbol->name);
        memcpy(symbol->pointer, &function, sizeof function);
    }
    return STATUS_OK;
}
