// The allocation under an image or a buffer, as each API holds it.
//
// The memory comes from one of four places: Vulkan allocates it, CUDA allocates it, the caller
// already has it, or another process exports it. A handle then takes it into whichever of the
// context's APIs does not have it yet.
#pragma once

#include <stdbool.h>

#include <baton/external.h>

typedef struct baton_memory {
    uint64_t size, offset;
    uint32_t type;  // Vulkan's index.
    uint32_t flags; // BATON_MEMORY_*.
    bool is_adopted, is_imported;
    // Closed once both APIs have the memory, except on Windows, where Vulkan exports it only once.
    baton_handle handle;

    VkDeviceMemory vulkan;
    CUexternalMemory import;          // Set if CUDA has imported Vulkan's memory.
    CUmemGenericAllocationHandle vmm; // Set if the memory is from cuMemCreate.
    bool has_vmm;
} baton_memory;

// What an image or a buffer asks of its memory.
typedef struct baton_memory_user {
    VkImage image; // Either this or `buffer` is set.
    VkBuffer buffer;
    VkMemoryRequirements needs;
    bool must_be_dedicated;
    bool has_device_address;
} baton_memory_user;

// Memory that exists already: the caller's `allocation`, or what another process has `exported`. If
// both are NULL, the library allocates new memory.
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

// These three fill in a zeroed `memory`. Call baton_memory_free afterwards, even if they fail.
// baton_memory_take does nothing if the source names no existing memory.
baton_result baton_memory_take(const baton_context *context, baton_memory *memory,
                               baton_memory_source source);
baton_result baton_memory_allocate_in_vulkan(const baton_context *context, baton_memory *memory,
                                             const baton_memory_user *user);
baton_result baton_memory_allocate_in_cuda(const baton_context *context, baton_memory *memory,
                                           uint64_t size);

// Imports the memory into each API of the context that lacks it. If the context has no Vulkan side,
// only user->needs.size is read.
baton_result baton_memory_share(const baton_context *context, baton_memory *memory,
                                const baton_memory_user *user);

baton_result baton_memory_export(const baton_context *context, baton_memory *memory,
                                 baton_exported_memory *out);

// First destroy everything that was mapped from the memory or bound to it.
void baton_memory_free(const baton_context *context, baton_memory *memory);
