#include "gpu/cuda/toolkit.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gpu/cuda/driver.h"

#define OLDEST_MAJOR 12
#define MAJOR_WITH_NO_DRIVER 13 // A kernel's errors can be found with no GPU.
#define ROOTS \
    getenv("CUDA_HOME"), getenv("CUDA_PATH"), BATON_TOOLKIT_ROOT, "/usr/local/cuda", "/opt/cuda"

struct file_name toolkit_headers(void)
{
    const char *const roots[] = {ROOTS};
    struct file_name name;
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        snprintf(name.text, sizeof name.text, "%s/include/cuda_fp16.h", roots[i] ? roots[i] : "");
        if (access(name.text, R_OK) == 0)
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

static void *open_under(const char *root, const char *name, int major)
{
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/lib*/lib%s.so.%d*", root, name, major);
    glob_t found = {0};
    void *handle = glob(pattern, 0, NULL, &found) == 0 ? dlopen(found.gl_pathv[0], RTLD_NOW) : NULL;
    globfree(&found);
    return handle;
}

static void *open_major(const struct toolkit_library *library, int major)
{
    char name[64];
    snprintf(name, sizeof name, "lib%s.so.%d", library->name, major);
    void *handle = dlopen(name, RTLD_NOW);

    const char *const roots[] = {ROOTS};
    for (size_t i = 0; i < COUNT_OF(roots) && !handle; i++) {
        if (roots[i] && open_under(roots[i], library->companion, major))
            handle = open_under(roots[i], library->name, major);
    }
    return handle;
}

enum status toolkit_open(const struct toolkit_library *library)
{
    void *handle = NULL;
    const int newest = newest_major();
    for (int major = newest; major >= OLDEST_MAJOR && !handle; major--)
        handle = open_major(library, major);
    if (!handle)
        return FAIL(STATUS_UNAVAILABLE,
                    "lib%s.so.%d was not found: it comes with the CUDA toolkit, whose folder "
                    "CUDA_HOME can name",
                    library->name, newest);

    for (size_t i = 0; i < library->symbol_count; i++) {
        const struct toolkit_symbol *symbol = &library->symbols[i];
        void *function = dlsym(handle, symbol->name);
        if (!function)
            return FAIL(STATUS_UNAVAILABLE, "lib%s has no %s", library->name, symbol->name);
        memcpy(symbol->pointer, &function, sizeof function);
    }
    return STATUS_OK;
}
