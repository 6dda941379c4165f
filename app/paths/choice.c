#include "paths/choice.h"

#include <stdio.h>
#include <stdlib.h>

struct adapter_choice path_adapter_choice(const struct options *options)
{
    struct adapter_choice choice = {.name = options->device};
#if BATON_WITH_CUDA
    if (options->path != PATH_CPU)
        choice.is_preferred = vulkan_path_suits;
#endif
    return choice;
}

static enum status start(const struct path_type *type, const struct path_setup *setup,
                         struct path **out)
{
    *out = calloc(1, type->struct_size);
    if (!*out)
        return FAIL_NO_MEMORY();
    **out = (struct path){.type = type, .setup = *setup};
    const enum status status = type->start(*out);
    if (status != STATUS_OK)
        path_close(out);
    return status;
}

static enum status start_vulkan(const struct path_setup *setup, struct path **out)
{
#if BATON_WITH_CUDA
    return start(&vulkan_path, setup, out);
#else
    (void)setup, (void)out;
    return FAIL(STATUS_UNAVAILABLE, "this program was built without the CUDA toolkit");
#endif
}

enum status path_open(enum path_choice choice, const struct path_setup *setup, struct path **out)
{
    if (choice == PATH_CPU)
        return start(&cpu_path, setup, out);

    const char *gpu_name = setup->gpu->adapter.properties.deviceName;
    enum status status = start_vulkan(setup, out);
    if (status == STATUS_OK && choice == PATH_AUTO) { // Only an import shows that importing works.
        status = (*out)->type->resize(*out, (struct extent){1, 1});
        if (status != STATUS_OK)
            path_close(out);
    }
    if (status == STATUS_OK) {
        if (choice == PATH_AUTO)
            notice("using the vulkan path on %s", gpu_name);
        return STATUS_OK;
    }

    char reason[1024];
    snprintf(reason, sizeof reason, "the vulkan path is not available: %s", failure_take());
    if (choice == PATH_VULKAN)
        return FAIL(STATUS_UNAVAILABLE, "%s", reason);
    notice("using the cpu path on %s; %s", gpu_name, reason);
    return start(&cpu_path, setup, out);
}

void path_close(struct path **path)
{
    if (!*path)
        return;
    (*path)->type->stop(*path);
    free(*path);
    *path = NULL;
}
