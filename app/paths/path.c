#include "paths/path.h"

#include <stdlib.h>

static const struct path_type *const types[PATH_COUNT] = {
#if BATON_WITH_CUDA
    [PATH_VULKAN] = &vulkan_path, [PATH_GL] = &gl_path,
    [PATH_INLINE] = &inline_path, [PATH_COPY] = &copy_path,
#endif
    [PATH_CPU] = &cpu_path,
};

enum status path_open(enum path_id id, const struct path_setup *setup, struct path **out)
{
    const struct path_type *type = types[id];
    if (!type)
        return FAIL(STATUS_UNAVAILABLE, "this program was built without the CUDA toolkit");
    *out = calloc(1, type->struct_size);
    if (!*out)
        return FAIL_NO_MEMORY();
    **out = (struct path){.type = type, .setup = *setup};
    const enum status status = type->start(*out);
    if (status != STATUS_OK)
        path_close(out);
    return status;
}

void path_close(struct path **path)
{
    if (!*path)
        return;
    (*path)->type->release(*path);
    (*path)->type->stop(*path);
    free(*path);
    *path = NULL;
}
