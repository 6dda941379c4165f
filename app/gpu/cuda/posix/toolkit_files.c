#include "gpu/cuda/toolkit_files.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

struct toolkit_roots toolkit_roots(void)
{
    return (struct toolkit_roots){{getenv("CUDA_HOME"), getenv("CUDA_PATH"), BATON_TOOLKIT_ROOT,
                                   "/usr/local/cuda", "/opt/cuda"}};
}

struct phrase toolkit_file_name(const char *library, int major)
{
    return phrase("lib%s.so.%d", library, major);
}

static void *open_under(const char *root, const char *name, int major)
{
    char pattern[PATH_BYTES];
    snprintf(pattern, sizeof pattern, "%s/lib*/lib%s.so.%d*", root, name, major);
    glob_t found = {0};
    void *handle = glob(pattern, 0, NULL, &found) == 0 ? dlopen(found.gl_pathv[0], RTLD_NOW) : NULL;
    globfree(&found);
    return handle;
}

void *toolkit_open_file(const struct toolkit_library *library, int major)
{
    void *file = dlopen(toolkit_file_name(library->name, major).text, RTLD_NOW);
    const struct toolkit_roots roots = toolkit_roots();
    for (size_t i = 0; i < COUNT_OF(roots.folders) && !file; i++) {
        if (roots.folders[i] && open_under(roots.folders[i], library->companion, major))
            file = open_under(roots.folders[i], library->name, major);
    }
    return file;
}

void *toolkit_look_up(void *file, const char *symbol)
{
    return dlsym(file, symbol);
}
