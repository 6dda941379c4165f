// What the three engines share. Each makes its device with one recipe, and then runs the pass.
#pragma once

#include <cstdio>
#include <vector>

#include "cuda_pass.h"

// A Vulkan struct of zeros, but for its type.
template <typename T> T blank(VkStructureType type)
{
    T out = {};
    out.sType = type;
    return out;
}
#define BLANK(type, name) blank<type>(VK_STRUCTURE_TYPE_##name)

inline void check(CUresult result)
{
    if (result != CUDA_SUCCESS)
        throw std::runtime_error("CUresult " + std::to_string(result));
}

// What an engine asks for without CUDA.
struct Wishes {
    const float priority = 1;
    VkApplicationInfo application = BLANK(VkApplicationInfo, APPLICATION_INFO);
    VkInstanceCreateInfo instance = BLANK(VkInstanceCreateInfo, INSTANCE_CREATE_INFO);
    VkDeviceQueueCreateInfo queue = BLANK(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO);
    VkPhysicalDeviceVulkan13Features features =
        BLANK(VkPhysicalDeviceVulkan13Features, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    VkDeviceCreateInfo device = BLANK(VkDeviceCreateInfo, DEVICE_CREATE_INFO);

    Wishes()
    {
        application.apiVersion = VK_API_VERSION_1_3;
        instance.pApplicationInfo = &application;
        queue.queueCount = device.queueCreateInfoCount = 1;
        queue.pQueuePriorities = &priority;
        features.synchronization2 = VK_TRUE;
        device.pNext = &features;
        device.pQueueCreateInfos = &queue;
    }
};

inline VkCommandBuffer begin(VkDevice device, VkCommandPool pool)
{
    auto allocate = BLANK(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO);
    allocate.commandPool = pool;
    allocate.commandBufferCount = 1;
    const auto info = BLANK(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO);
    VkCommandBuffer commands;
    check(vkAllocateCommandBuffers(device, &allocate, &commands));
    check(vkBeginCommandBuffer(commands, &info));
    return commands;
}

inline void fill(VkCommandBuffer commands, VkImage image, uint32_t number)
{
    auto barrier = BLANK(VkImageMemoryBarrier, IMAGE_MEMORY_BARRIER);
    barrier.srcAccessMask = barrier.dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT;
    barrier.newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    barrier.image = image;
    barrier.subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(commands, all, all, 0, 0, nullptr, 0, nullptr, 1, &barrier);
    VkClearColorValue colour = {};
    colour.uint32[0] = number;
    vkCmdClearColorImage(commands, image, barrier.newLayout, &colour, 1, &barrier.subresourceRange);
}

inline void expect_in_cuda(const baton_image *image, VkExtent2D size, uint32_t number,
                           CUstream stream)
{
    std::vector<uint32_t> texels(size.width * size.height);
    CUDA_MEMCPY2D copy = {};
    copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.srcArray = baton_image_cuda_array(image);
    copy.dstMemoryType = CU_MEMORYTYPE_HOST;
    copy.dstHost = texels.data();
    copy.dstPitch = copy.WidthInBytes = size.width * sizeof number;
    copy.Height = size.height;
    check(cuMemcpy2DAsync(&copy, stream));
    check(cuStreamSynchronize(stream));
    if (texels != std::vector<uint32_t>(texels.size(), number))
        throw std::runtime_error("CUDA does not see frame " + std::to_string(number));
}

inline void submit(VkQueue queue, VkCommandBuffer commands, VkSemaphoreSubmitInfo wait)
{
    auto buffer = BLANK(VkCommandBufferSubmitInfo, COMMAND_BUFFER_SUBMIT_INFO);
    buffer.commandBuffer = commands;
    auto info = BLANK(VkSubmitInfo2, SUBMIT_INFO_2);
    info.commandBufferInfoCount = info.waitSemaphoreInfoCount = 1;
    info.pCommandBufferInfos = &buffer;
    info.pWaitSemaphoreInfos = &wait;
    check(vkEndCommandBuffer(commands));
    check(vkQueueSubmit2(queue, 1, &info, VK_NULL_HANDLE));
}

// Vulkan fills the image with each frame's number, and CUDA must see it. The context is then
// destroyed.
inline void run_frames(VkDevice device, baton_context *context)
{
    VkQueue queue;
    VkCommandPool pool;
    const auto create = BLANK(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO);
    vkGetDeviceQueue(device, 0, 0, &queue);
    check(vkCreateCommandPool(device, &create, nullptr, &pool));
    check(cuCtxSetCurrent(baton_context_cuda_context(context)));

    CudaPass pass;
    uint32_t frames_seen = 0;
    pass.open(context);
    for (const VkExtent2D size : {VkExtent2D{64, 48}, VkExtent2D{31, 7}}) {
        VkImage image =
            pass.create_image(context, size, VK_FORMAT_R32_UINT, VK_IMAGE_USAGE_TRANSFER_DST_BIT);
        for (int i = 0; i < 3; i++) {
            VkCommandBuffer first = begin(device, pool), second = begin(device, pool);
            fill(first, image, frames_seen + 1);
            const auto look = [&](const baton_image *shared, VkExtent2D given, CUstream stream) {
                if (given.width != size.width || given.height != size.height)
                    throw std::runtime_error("the pass gives the wrong size");
                expect_in_cuda(shared, size, ++frames_seen, stream);
            };
            submit(queue, second,
                   pass.run(queue, 0, first, second, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, nullptr,
                            look));
        }
        check(cuStreamSynchronize(nullptr));
        check(vkDeviceWaitIdle(device));
    }
    printf("CUDA saw %u frames\n", frames_seen);

    pass.close();
    baton_context_destroy(&context);
    vkDestroyCommandPool(device, pool, nullptr);
}
