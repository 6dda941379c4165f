#include "frames.h"

static void print_log(void *user_data, baton_log_level level, const char *message)
{
    (void)user_data;
    if (level == BATON_LOG_INFO) // BATON prints the errors.
        puts(message);
}

struct frames frames_open(const struct device *device)
{
    struct frames frames = {.device = device};
    const baton_context_params params = {
        .get_instance_proc_addr = vkGetInstanceProcAddr,
        .instance = device->instance,
        .physical_device = device->gpu,
        .device = device->handle,
        .log = print_log,
    };
    BATON(baton_context_create(&params, &frames.context));
    BATON(baton_semaphore_create(frames.context, NULL, &frames.rendered));
    BATON(baton_semaphore_create(frames.context, NULL, &frames.processed));
    frames.effect = effect_open(frames.context);
    frames.triangle = triangle_create(device);

    const VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = device->family,
    };
    VK(vkCreateCommandPool(device->handle, &pool, NULL, &frames.pool));
    const VkCommandBufferAllocateInfo one_buffer = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = frames.pool,
        .commandBufferCount = 1,
    };
    const VkFenceCreateInfo signalled = {
        .sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
        .flags = VK_FENCE_CREATE_SIGNALED_BIT,
    };
    for (struct slot *slot = frames.slots; slot < frames.slots + FRAMES_IN_FLIGHT; slot++) {
        VK(vkAllocateCommandBuffers(device->handle, &one_buffer, &slot->render));
        VK(vkAllocateCommandBuffers(device->handle, &one_buffer, &slot->present));
        VK(vkCreateFence(device->handle, &signalled, NULL, &slot->finished));
    }
    return frames;
}

// All work on the images must have finished, and a view goes before its image.
static void destroy_images(struct frames *frames)
{
    CU(cuStreamSynchronize(frames->effect.stream));
    VK(vkDeviceWaitIdle(frames->device->handle));
    for (struct slot *slot = frames->slots; slot < frames->slots + FRAMES_IN_FLIGHT; slot++) {
        vkDestroyImageView(frames->device->handle, slot->scene_view, NULL);
        baton_image_destroy(&slot->images[SCENE].image);
        baton_image_destroy(&slot->images[OUTPUT].image);
    }
}

static void create_images(const struct frames *frames, struct slot *slot)
{
    baton_image_params params = {
        .width = frames->size.width,
        .height = frames->size.height,
        .format = SCENE_FORMAT,
    };
    params.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    BATON(baton_image_create(frames->context, &params, &slot->images[SCENE].image));
    slot->images[SCENE].layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    slot->scene_image = baton_image_vulkan_image(slot->images[SCENE].image);

    params.usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    BATON(baton_image_create(frames->context, &params, &slot->images[OUTPUT].image));
    slot->images[OUTPUT].layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    slot->images[OUTPUT].flags = BATON_RESOURCE_DISCARD; // The kernel writes all of it.

    const VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = slot->scene_image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = SCENE_FORMAT,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    VK(vkCreateImageView(frames->device->handle, &view, NULL, &slot->scene_view));
}

void frames_resize(struct frames *frames, VkExtent2D size)
{
    destroy_images(frames);
    frames->size = size;
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++)
        create_images(frames, &frames->slots[i]);
}

static void submit(const struct frames *frames, VkCommandBuffer commands,
                   const VkSemaphoreSubmitInfo *waits, uint32_t wait_count,
                   VkSemaphoreSubmitInfo signal, VkFence fence)
{
    const VkCommandBufferSubmitInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
        .commandBuffer = commands,
    };
    const VkSubmitInfo2 info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
        .waitSemaphoreInfoCount = wait_count,
        .pWaitSemaphoreInfos = waits,
        .commandBufferInfoCount = 1,
        .pCommandBufferInfos = &buffer,
        .signalSemaphoreInfoCount = 1,
        .pSignalSemaphoreInfos = &signal,
    };
    VK(vkEndCommandBuffer(commands));
    VK(vkQueueSubmit2(frames->device->queue, 1, &info, fence));
}

void frames_draw(struct frames *frames, const struct target *target, float time)
{
    const struct slot *slot = &frames->slots[frames->count++ % FRAMES_IN_FLIGHT];
    const VkExtent2D size = frames->size;
    const uint32_t family = frames->device->family;
    const baton_handoff to_cuda = {
        .resources = slot->images,
        .resource_count = IMAGE_COUNT,
        .semaphore = frames->rendered,
        .value = frames->count, // A resize keeps the count, since a timeline may never fall.
    };
    baton_handoff to_vulkan = to_cuda;
    to_vulkan.semaphore = frames->processed;

    begin(slot->render);
    change_layout(slot->render, slot->scene_image, VK_IMAGE_LAYOUT_UNDEFINED,
                  VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    triangle_draw(&frames->triangle, slot->render, slot->scene_view, size, time);

    // Vulkan releases the images, and signals `rendered`.
    VkSemaphoreSubmitInfo signal;
    BATON(baton_vulkan_release(&to_cuda, slot->render, family, &signal));
    submit(frames, slot->render, NULL, 0, signal, VK_NULL_HANDLE);

    // CUDA waits for `rendered`, has its turn, and signals `processed`.
    const baton_image *scene = slot->images[SCENE].image;
    const baton_image *output = slot->images[OUTPUT].image;
    BATON(baton_cuda_acquire(&to_cuda, frames->effect.stream));
    effect_launch(&frames->effect, scene, output, (int)size.width, (int)size.height, time);
    BATON(baton_cuda_release(&to_vulkan, frames->effect.stream));

    // Vulkan waits for `processed` and the target, acquires the images, and fills the target.
    VkSemaphoreSubmitInfo waits[2] = {binary(target->ready)};
    begin(slot->present);
    BATON(baton_vulkan_acquire(&to_vulkan, slot->present, family, &waits[1]));
    blit(slot->present, baton_image_vulkan_image(output), target, size);
    VK(vkResetFences(frames->device->handle, 1, &slot->finished));
    submit(frames, slot->present, waits, 2, binary(target->drawn), slot->finished);
}

// Vulkan never hears of a kernel that has faulted, and would hold up the exit by waiting for it.
static void stop_if_faulted(const struct frames *frames)
{
    const CUresult kernel = cuStreamQuery(frames->effect.stream);
    if (kernel == CUDA_SUCCESS || kernel == CUDA_ERROR_NOT_READY)
        return;
    const VkSemaphoreSignalInfo in_cudas_place = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO,
        .semaphore = baton_semaphore_vulkan_handle(frames->processed),
        .value = frames->count + 1, // Beyond any that CUDA has reached.
    };
    VK(vkSignalSemaphore(frames->device->handle, &in_cudas_place));
    CU(kernel);
}

uint32_t frames_await_slot(const struct frames *frames)
{
    const uint32_t slot = frames->count % FRAMES_IN_FLIGHT;
    do
        stop_if_faulted(frames);
    while (VK(vkWaitForFences(frames->device->handle, 1, &frames->slots[slot].finished, VK_TRUE,
                              LONGEST_WAIT_NS)) == VK_TIMEOUT);
    return slot;
}

void frames_close(struct frames *frames)
{
    destroy_images(frames);
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++)
        vkDestroyFence(frames->device->handle, frames->slots[i].finished, NULL);
    vkDestroyCommandPool(frames->device->handle, frames->pool, NULL);
    triangle_destroy(&frames->triangle, frames->device);
    effect_close(&frames->effect);
    uint64_t count;
    VkSemaphore processed = baton_semaphore_vulkan_handle(frames->processed);
    VK(vkGetSemaphoreCounterValue(frames->device->handle, processed, &count));
    printf("CUDA has handed back %llu frames\n", (unsigned long long)count);
    baton_semaphore_destroy(&frames->rendered);
    baton_semaphore_destroy(&frames->processed);
    baton_context_destroy(&frames->context);
}
