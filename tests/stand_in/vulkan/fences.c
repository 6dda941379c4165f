// Fences, by which the host learns that the queue's work is over.
#include "stand_in/vulkan/vulkan_half.h"

// From its first submit.
struct fence {
    struct object object;
    struct history history;
};

void fence_note_submit(VkFence handle)
{
    struct fence *fence = OBJECT_IF_ANY(fence, handle);
    if (!fence)
        fence = OBJECT_NEW(fence, NULL);
    fence->object.handle = (uintptr_t)handle;
    fence->history = this_device->queue.history;
}

static VkResult get_status(VkDevice device, VkFence handle)
{
    const VkResult result = LAVAPIPE(vkGetFenceStatus, device, handle);
    const struct fence *fence = OBJECT_IF_ANY(fence, handle);
    if (fence && result == VK_SUCCESS)
        host_follow(&fence->history);
    return result;
}

static VkResult await(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                      uint64_t timeout)
{
    let_others_in();
    const VkResult result = LAVAPIPE(vkWaitForFences, device, count, fences, all, timeout);
    shut_others_out();
    for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++)
        get_status(device, fences[i]);
    return result;
}

static void destroy(VkDevice device, VkFence handle, void *allocator)
{
    if (OBJECT_IF_ANY(fence, handle))
        object_free(OBJECT(fence, handle));
    LAVAPIPE(vkDestroyFence, device, handle, allocator);
}

const struct entry fence_entries[] = {
    ENTRY("vkGetFenceStatus", get_status),
    ENTRY("vkWaitForFences", await),
    ENTRY("vkDestroyFence", destroy),
    {0},
};
