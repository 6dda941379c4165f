// What images and buffers have in common.
#pragma once

#include "allocation.h"
#include "turn.h"

typedef struct baton_shared {
    baton_context *context;

    // Shared with Vulkan.
    baton_memory memory;
    baton_turn turn;

    // Registered from OpenGL.
    CUgraphicsResource registration;
    unsigned map_flags;
    bool is_mapped;
} baton_shared;

// A zeroed image or buffer of `bytes`, of which the first are its baton_shared. Its destroy
// function takes it at every later stage. NULL, with a message, if there is no memory.
void *baton_shared_create(baton_context *context, size_t bytes);

// Frees all of it, once what is particular to an image or a buffer has gone.
void baton_shared_destroy(baton_shared *shared);

// NULL if the resource names neither an image nor a buffer.
static inline baton_shared *baton_shared_of(const baton_resource *resource)
{
    return resource->image ? (baton_shared *)resource->image : (baton_shared *)resource->buffer;
}

static inline bool baton_shared_is_in_reach_of_cuda(const baton_shared *shared)
{
    return !shared->registration || shared->is_mapped;
}
