// The allocation under an image or a buffer, as each API holds it.
//
// It begins in one of four ways: Vulkan allocates it, CUDA does, the caller has, or another process
// has. From there a handle takes it into whichever of the context's APIs does not have it yet.
#pragma once

#include <stdbool.h>

#include <baton/external.h>

typedef struct baton_memory {
    uint64_t size, offset;
    uint32_t type;  // Vulkan's index.
    uint32_t flags; // BATON_MEMORY_*.
    bool is_adopted, is_imported;
    // Until both APIs have the memory, and after that only where no other can be had.
    baton_handle handle;

    VkDeviceMemory vulkan;
    CUexternalMemory import;          // Vulkan's memory, in CUDA,
    CUmemGenericAllocationHandle vmm; // or CUDA's own.
    bool has_vmm;
} baton_memory;

// What an image or a buffer asks of its memory.
typedef struct baton_memory_user {
    VkImage image; // One of these two.
    VkBuffer buffer;
    VkMemoryRequirements needs;
    bool must_be_dedicated;
    bool has_device_address;
} baton_memory_user;

// Memory that exists already: the caller's own, or another process's. With neither, it is to be
// new.
typedef struct baton_memory_source {
    VkImage image; // What the caller has bound to `allocation`.
    VkBuffer buffer;
    const baton_allocation *allocation;
    const baton_exported_memory *exported;
} baton_memory_source;

static inline bool baton_memory_is_new(baton_memory_source source)
{
    return !source.allocation && !source.exported;
}

// The beginnings. Each takes a zeroed struct, and freeing is due even if it fails. The first does
// nothing if the memory is to be new.
baton_result baton_memory_take(const baton_context *context, baton_memory *memory,
                               baton_memory_source source);
baton_result baton_memory_allocate_in_vulkan(const baton_context *context, baton_memory *memory,
                                             const baton_memory_user *user);
baton_result baton_memory_allocate_in_cuda(const baton_context *context, baton_memory *memory,
                                           uint64_t size);

// Gives it to each API of the context that lacks it. With no Vulkan side, only the size of the
// user's needs is read.
baton_result baton_memory_share(const baton_context *context, baton_memory *memory,
                                const baton_memory_user *user);

baton_result baton_memory_export(const baton_context *context, baton_memory *memory,
                                 baton_exported_memory *out);

// After everything that was mapped from it or bound to it.
void baton_memory_free(const baton_context *context, baton_memory *memory);
