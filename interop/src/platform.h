// What depends on the operating system: opening the driver, and the handles that cross between
// APIs and processes. No call here consumes a handle that it is given.
#pragma once

#include <stdbool.h>

#include <baton/external.h>
#include <cudaTypedefs.h>

enum {
    BATON_MEMORY_EXTENSION,
    BATON_SEMAPHORE_EXTENSION,
    BATON_EXTENSION_COUNT,
};

typedef struct baton_platform_facts {
    const char *extensions[BATON_EXTENSION_COUNT];
    const char *export_memory, *export_semaphore, *import_semaphore; // Vulkan's functions.
    VkExternalMemoryHandleTypeFlagBits memory_type;
    VkExternalSemaphoreHandleTypeFlagBits semaphore_type;
    // The last link of an export's chain, or NULL.
    const void *memory_rights, *binary_semaphore_rights;
    // For CUDA's own memory.
    CUdevice_attribute can_export_vmm;
    CUmemAllocationHandleType vmm_type;
    void *vmm_attributes;
} baton_platform_facts;

extern const baton_platform_facts baton_platform;

// `context` may be NULL.
baton_result baton_platform_open_cuda(const baton_context *context,
                                      PFN_cuGetProcAddress_v12000 *out);

baton_result baton_platform_duplicate(const baton_context *context, baton_handle handle,
                                      baton_handle *out);

// Closes an object's own handle once it has been used, if Vulkan can export another later. On
// Windows it cannot, so the handle stays open.
void baton_platform_close_if_renewable(baton_handle *handle);

// Vulkan.
baton_result baton_platform_export_memory(const baton_context *context, VkDeviceMemory memory,
                                          baton_handle *out);
baton_result baton_platform_export_semaphore(const baton_context *context, VkSemaphore semaphore,
                                             baton_handle *out);
baton_result baton_platform_import_memory(const baton_context *context, baton_handle handle,
                                          VkMemoryAllocateInfo allocate, VkDeviceMemory *out);
baton_result baton_platform_import_semaphore(const baton_context *context, baton_handle handle,
                                             VkSemaphore semaphore);

// These import Vulkan's handles into the current CUDA context. The caller fills in the size and the
// flags of `import`.
baton_result baton_platform_cuda_import_memory(const baton_context *context, baton_handle handle,
                                               CUDA_EXTERNAL_MEMORY_HANDLE_DESC import,
                                               CUexternalMemory *out);
baton_result baton_platform_cuda_import_semaphore(const baton_context *context, baton_handle handle,
                                                  bool is_binary, CUexternalSemaphore *out);

// After a signal has been queued, in the current context: sees that it reaches the GPU.
baton_result baton_platform_send_queued(const baton_context *context, CUstream stream);

// CUDA's own memory.
baton_result baton_platform_vmm_export(const baton_context *context,
                                       CUmemGenericAllocationHandle memory, baton_handle *out);
