// The Vulkan code that any renderer has already. Only vulkan_open, vulkan_open_with and
// vulkan_context_params have anything to do with interop.
#pragma once

#include <vulkan/vulkan.h>

#include <baton/baton.h>

#include "check.h"

struct vulkan {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    uint32_t queue_family;
    VkQueue queue;
    VkCommandPool pool;
};

// Both of these open a device on CUDA's first GPU.
struct vulkan vulkan_open(void);
struct vulkan vulkan_open_with(VkQueueFlagBits queue_kind, const char *const *extensions,
                               uint32_t extension_count);
void vulkan_close(struct vulkan *vulkan);

baton_context_params vulkan_context_params(const struct vulkan *vulkan);

// A new command buffer, which lasts until vulkan_finish.
VkCommandBuffer vulkan_begin(const struct vulkan *vulkan);
// `wait` and `signal` may be NULL.
void vulkan_submit(const struct vulkan *vulkan, VkCommandBuffer commands,
                   const VkSemaphoreSubmitInfo *wait, const VkSemaphoreSubmitInfo *signal);
// Waits for all that was submitted, and frees its command buffers.
void vulkan_finish(struct vulkan *vulkan);

uint32_t vulkan_memory_type(const struct vulkan *vulkan, uint32_t allowed,
                            VkMemoryPropertyFlags wanted);
VkShaderModule vulkan_shader(const struct vulkan *vulkan, const uint32_t *code, size_t bytes);
VkImageView vulkan_view(const struct vulkan *vulkan, VkImage image, VkFormat format);

struct host_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *mapped;
};

struct host_buffer host_buffer_create(const struct vulkan *vulkan, VkDeviceSize bytes);
void host_buffer_destroy(const struct vulkan *vulkan, struct host_buffer *buffer);

// Makes all earlier commands finish before any later ones start, and before the host reads.
void record_barrier(VkCommandBuffer commands);

// These leave the image in VK_IMAGE_LAYOUT_GENERAL. Only record_download keeps what it held.
void record_discard(VkCommandBuffer commands, VkImage image);
void record_upload(VkCommandBuffer commands, const struct host_buffer *from, VkImage to,
                   VkExtent2D size);
void record_download(VkCommandBuffer commands, VkImage from, const struct host_buffer *to,
                     VkExtent2D size);
