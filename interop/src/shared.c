#include "shared.h"

#include <stdlib.h>

#include "context.h"
#include "error.h"

void *baton_shared_create(baton_context *context, size_t bytes)
{
    baton_shared *shared = calloc(1, bytes);
    if (!shared) {
        baton_report_error(context, "no host memory for an image or buffer");
        return NULL;
    }
    shared->context = baton_context_retain(context);
    shared->turn.owner = BATON_OWNER_VULKAN;
    return shared;
}

static baton_result unregister(baton_shared *shared)
{
    if (shared->is_mapped)
        BATON_CU(shared->context, cuGraphicsUnmapResources, 1, &shared->registration, NULL);
    return BATON_CU(shared->context, cuGraphicsUnregisterResource, shared->registration);
}

void baton_shared_destroy(baton_shared *shared)
{
    if (shared->registration)
        (void)BATON_IN_CUDA(shared->context, unregister(shared));
    baton_memory_free(shared->context, &shared->memory);
    baton_context_destroy(&shared->context);
    free(shared);
}
