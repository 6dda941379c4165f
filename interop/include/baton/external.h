// libbaton on memory that it did not allocate: your own allocator's, or another process's. The
// rules in baton.h hold here too, and what these calls make is used and destroyed like any other
// image, buffer or semaphore. Vulkan owns it first.
//
// Neither API can tell when a description is wrong, and the result may look right on one GPU only.
// So params must say exactly what the image or buffer was created with.

#ifndef BATON_EXTERNAL_H
#define BATON_EXTERNAL_H

#include <baton/baton.h>

#ifdef __cplusplus
extern "C" {
#endif

// A file descriptor, or on Windows an NT HANDLE. 0 is none, so duplicate an fd that arrives as 0.
// You must close a handle that a call gives you. A call never consumes a handle that you give it,
// whatever the outcome. Do not pass a handle, or its duplicates, to two calls at once.
typedef intptr_t baton_handle;

// Closes it, unless it is none, and clears it.
BATON_API void baton_handle_close(baton_handle *handle);

enum {
    // It was allocated with VkMemoryDedicatedAllocateInfo. CUDA must be told.
    BATON_MEMORY_DEDICATED = 1 << 0,
    // It is from cuMemCreate, and its handle from cuMemExportToShareableHandle. Only for importing
    // a buffer.
    BATON_MEMORY_FROM_CUDA = 1 << 1,
};

// Your own allocations ---------------------------------------------------------------------------
//
// Name this handle type twice: in VkExternalMemoryImageCreateInfo or
// VkExternalMemoryBufferCreateInfo when you create the image or buffer, and in
// VkExportMemoryAllocateInfo when you allocate. With VMA, the second goes in a pool's
// pMemoryAllocateNext.
BATON_API VkExternalMemoryHandleTypeFlagBits baton_vulkan_memory_handle_type(void);

typedef struct baton_allocation {
    VkDeviceMemory memory; // Required.
    // Required: the allocationSize of all of `memory`, and not the size of your part of it. With
    // VMA, that is vmaGetAllocationInfo2's blockSize, and not VmaAllocationInfo's size.
    VkDeviceSize size;
    VkDeviceSize offset;  // Where the image or buffer is bound.
    uint32_t memory_type; // Required: its memoryTypeIndex.
    uint32_t flags;       // BATON_MEMORY_DEDICATED.
    // Optional. By default the library exports `memory` itself. Windows allows that only once, so
    // to adopt twice from one allocation, call baton_vulkan_export_memory, and give its handle each
    // time.
    baton_handle handle;

    uint64_t reserved[8];
} baton_allocation;

BATON_API baton_result baton_vulkan_export_memory(baton_context *context, VkDeviceMemory memory,
                                                  baton_handle *out);

// Shares an image or buffer that you created and bound. `usage` and `format` have no defaults here.
// It and its memory stay yours: destroy them after the baton object. An image must have one
// sample and optimal tiling, and both must have exclusive sharing. Several may be in one
// allocation, which is imported anew for each.
BATON_API baton_result baton_image_adopt(baton_context *context, const baton_image_params *params,
                                         VkImage image, const baton_allocation *allocation,
                                         baton_image **out);
BATON_API baton_result baton_buffer_adopt(baton_context *context, const baton_buffer_params *params,
                                          VkBuffer buffer, const baton_allocation *allocation,
                                          baton_buffer **out);

// Another process --------------------------------------------------------------------------------
//
// One process creates and exports; the other imports, with the same params. Each makes its own
// context, usually with one API: BATON_CONTEXT_VULKAN_ONLY on one side, and no VkDevice on the
// other. Each then makes its two calls of every round trip. A context that has both APIs takes them
// for the two sides, so its hand-offs to another process need BATON_HANDOFF_UNCHECKED.
//
// A wait that is queued on a GPU never ends if the peer dies before its signal. Unless you can end
// the process then, queue a wait only once the peer has said that its signal has landed.

// Send the bytes as they are, and the handle as your system requires (SCM_RIGHTS, DuplicateHandle);
// the receiver then puts its own in `handle`. For memory from some other exporter, fill it in
// yourself.
typedef struct baton_exported_memory {
    baton_handle handle;               // Required.
    uint64_t size;                     // Required: of the whole allocation.
    uint64_t offset;                   // Of the image or buffer in it.
    uint32_t memory_type;              // Vulkan's memoryTypeIndex, if it allocated the memory.
    uint32_t flags;                    // BATON_MEMORY_*.
    uint8_t device_uuid[VK_UUID_SIZE]; // Importing refuses another GPU's, unless this is zeros.
    uint8_t driver_uuid[VK_UUID_SIZE]; // The same for another Vulkan driver's.
    uint64_t is_image;                 // If set, importing the memory as a buffer is refused.

    // An import ignores these, so that the two processes need not have the same release.
    uint64_t reserved[7];
} baton_exported_memory;

// What was imported, or registered from OpenGL, cannot be exported. The memory lasts until every
// process has let go of it.
BATON_API baton_result baton_image_export(baton_image *image, baton_exported_memory *out);
BATON_API baton_result baton_buffer_export(baton_buffer *buffer, baton_exported_memory *out);
BATON_API baton_result baton_semaphore_export(baton_semaphore *semaphore, baton_handle *out);

// These import into each API that the context has.
BATON_API baton_result baton_image_import(baton_context *context, const baton_image_params *params,
                                          const baton_exported_memory *memory, baton_image **out);
BATON_API baton_result baton_buffer_import(baton_context *context,
                                           const baton_buffer_params *params,
                                           const baton_exported_memory *memory, baton_buffer **out);
// `params` may be NULL.
BATON_API baton_result baton_semaphore_import(baton_context *context,
                                              const baton_semaphore_params *params,
                                              baton_handle handle, baton_semaphore **out);

#ifdef __cplusplus
}
#endif

#endif
