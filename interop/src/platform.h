// What depends on the operating system: opening the driver, and the handles that cross between
// the APIs.
#pragma once

#include <baton/baton.h>
#include <cudaTypedefs.h>

extern const VkExternalMemoryHandleTypeFlagBits baton_platform_memory_handle;
extern const VkExternalSemaphoreHandleTypeFlagBits baton_platform_semaphore_handle;

// `context` may be NULL.
baton_result baton_platform_open_cuda(const baton_context *context,
                                      PFN_cuGetProcAddress_v12000 *out);

// These export from Vulkan and import into the current CUDA context. No handle is left to close,
// whatever the outcome. `memory` is a dedicated allocation, and `size` its allocationSize.
baton_result baton_platform_share_memory(const baton_context *context, VkDeviceMemory memory,
                                         VkDeviceSize size, CUexternalMemory *out);
baton_result baton_platform_share_timeline(const baton_context *context, VkSemaphore semaphore,
                                           CUexternalSemaphore *out);
