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

// Allocates a zeroed image or buffer of `bytes`, which begins with its baton_shared. From then on,
// the object's destroy function can clean it up, however incomplete it is. If there is no memory,
// this sets the error message and returns NULL.
void *baton_shared_create(baton_context *context, size_t bytes);

// Frees the memory, any registration and the object itself. First destroy whatever is particular to
// an image or a buffer.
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
