// Linked into a copy of the program in place of libbaton's two acquires (ld --wrap), to take out
// the wait that $MISSING_WAIT names: "cuda" or "vulkan". --verify must notice.
#include <stdlib.h>
#include <string.h>

#include "gpu/cuda/driver.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
baton_result __real_baton_cuda_acquire(const baton_handoff *handoff, CUstream stream);
baton_result __wrap_baton_cuda_acquire(const baton_handoff *handoff, CUstream stream);
baton_result __real_baton_vulkan_acquire(const baton_handoff *handoff, VkCommandBuffer commands,
                                         uint32_t queue_family, VkSemaphoreSubmitInfo *wait);
baton_result __wrap_baton_vulkan_acquire(const baton_handoff *handoff, VkCommandBuffer commands,
                                         uint32_t queue_family, VkSemaphoreSubmitInfo *wait);

static bool is_missing(const char *api)
{
    const char *missing = getenv("MISSING_WAIT");
    return missing && !strcmp(missing, api);
}

baton_result __wrap_baton_cuda_acquire(const baton_handoff *handoff, CUstream stream)
{
    if (!is_missing("cuda"))
        return __real_baton_cuda_acquire(handoff, stream);
    for (uint32_t i = 0; i < handoff->resource_count; i++)
        baton_image_set_owner(handoff->resources[i].image, BATON_OWNER_CUDA);
    return BATON_OK;
}

baton_result __wrap_baton_vulkan_acquire(const baton_handoff *handoff, VkCommandBuffer commands,
                                         uint32_t queue_family, VkSemaphoreSubmitInfo *wait)
{
    const baton_result result = __real_baton_vulkan_acquire(handoff, commands, queue_family, wait);
    if (is_missing("vulkan"))
        wait->value = 0;
    return result;
}
// NOLINTEND(bugprone-reserved-identifier)
