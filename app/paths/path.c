#include "paths/path.h"

#include <stdlib.h>

static const struct path_type *const types[PATH_ID_COUNT] = {
#if BATON_WITH_CUDA
    [PATH_VULKAN] = &vulkan_path, [PATH_GL] = &gl_path,
    [PATH_INLINE] = &inline_path, [PATH_COPY] = &copy_path,
#endif
    [PATH_CPU] = &cpu_path,       [PATH_SHADER] = &shader_path,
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

enum status path_prepare(struct path *path, struct extent size, const struct options *options)
{
    path->shape = (struct path_shape){
        .size = size,
        .effects = options->effects,
        .slot_count = options->in_flight,
        .image_count = plan_image_count(&options->effects),
    };
    plan_build(&path->shape.plan, &options->effects, extent_for_kernels(size));
    return path->type->prepare(path);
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
