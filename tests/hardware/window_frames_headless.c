// The frames of examples/window, drawn to an image in place of a swapchain's, through resizes. Each
// is checked against the triangle and the ripple, worked out on the host.
#include <math.h>
#include <stdbool.h>

#include "frames.h"

#define MOST_BYTES (8 << 20)
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

// A corner's share of the point, which is the value of its channel there.
static double share(int corner, double x, double y, double time)
{
    const double angle = time / 2 + corner * acos(-0.5);
    return (1 + 2.5 * (x * sin(angle) - y * cos(angle))) / 3;
}

static void check_pixels(const uint8_t *rgba, VkExtent2D size, double time)
{
    uint32_t inside = 0;
    for (uint32_t i = 0; i < size.width * size.height; i++, rgba += 4) {
        const uint32_t row = i / size.width;
        const double v = (row + 0.5) / size.height;
        const double u = (i % size.width + 0.5) / size.width + 0.02 * sin(30 * v + 4 * time);
        double shares[3], least = 1;
        for (int c = 0; c < 3; c++) {
            shares[c] = share(c, (2 * u - 1) * size.width / size.height, 2 * v - 1, time);
            least = fmin(least, shares[c]);
        }
        inside += least > 0;
        for (int c = 0; c < 3 && fabs(least) > 4.0 / size.height; c++) { // Not on an edge.
            if (fabs(rgba[c] - (least > 0 ? 255 * shares[c] : c == 2 ? 51 : 0)) > 2)
                STOP("pixel %u of %ux%u is wrong at %g s", i, size.width, size.height, time);
        }
    }
    if (inside < size.height * size.height / 8)
        STOP("there is no triangle to check");
}

static void submit(const struct frames *frames, VkSubmitInfo info)
{
    info.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO;
    info.pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT};
    VK(vkQueueSubmit(frames->device->queue, 1, &info, VK_NULL_HANDLE));
}

// CUDA reads it, as that takes the fewest lines.
static void read_pixels(const struct frames *frames, baton_resource *image, uint8_t *rgba)
{
    const VkCommandBufferAllocateInfo one = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                             .commandPool = frames->pool, .commandBufferCount = 1};
    baton_handoff handoff = {image, 1, .value = 1};
    VkCommandBuffer commands;
    VkSubmitInfo info = {.commandBufferCount = 1, .pCommandBuffers = &commands};
    baton_submit_room room;
    BATON(baton_semaphore_create(frames->context, NULL, &handoff.semaphore));
    VK(vkAllocateCommandBuffers(frames->device->handle, &one, &commands));
    VK(vkBeginCommandBuffer(commands,
                            &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
    BATON(baton_vulkan_release(&handoff, commands, frames->device->family, NULL));
    BATON(baton_vulkan_add_signal(&handoff, &info, &room));
    VK(vkEndCommandBuffer(commands));
    submit(frames, info);

    const CUDA_MEMCPY2D copy = {
        .srcMemoryType = CU_MEMORYTYPE_ARRAY,
        .srcArray = baton_image_cuda_array(image->image),
        .dstMemoryType = CU_MEMORYTYPE_HOST,
        .dstHost = rgba,
        .dstPitch = 4 * (size_t)frames->size.width,
        .WidthInBytes = 4 * (size_t)frames->size.width,
        .Height = frames->size.height,
    };
    BATON(baton_cuda_acquire(&handoff, frames->effect.stream));
    CU(cuMemcpy2DAsync(&copy, frames->effect.stream));
    CU(cuStreamSynchronize(frames->effect.stream));
    VK(vkDeviceWaitIdle(frames->device->handle));
    baton_semaphore_destroy(&handoff.semaphore);
}

static void check_size(struct frames *frames, struct target target, VkExtent2D size, int count)
{
    static uint8_t rgba[MOST_BYTES];
    const baton_image_params params = {size.width, size.height, .format = VK_FORMAT_R8G8B8A8_UNORM};
    baton_resource image = {.layout = target.layout};
    BATON(baton_image_create(frames->context, &params, &image.image));
    target.image = baton_image_vulkan_image(image.image);
    frames_resize(frames, size);
    for (int i = 1; i <= count; i++) {
        frames_await_slot(frames);
        submit(frames,
               (VkSubmitInfo){.signalSemaphoreCount = 1, .pSignalSemaphores = &target.ready});
        frames_draw(frames, &target, 0.25f * (float)i);
        submit(frames, (VkSubmitInfo){.waitSemaphoreCount = 1, .pWaitSemaphores = &target.drawn});
    }
    read_pixels(frames, &image, rgba);
    check_pixels(rgba, size, 0.25 * count);
    baton_image_destroy(&image.image);
}

int main(void)
{
    const struct device device = device_open(NULL, 0);
    struct frames frames = frames_open(&device);
    struct target target = {.layout = VK_IMAGE_LAYOUT_GENERAL};
    const VkSemaphoreCreateInfo binary = {TYPE(SEMAPHORE_CREATE_INFO)};
    VK(vkCreateSemaphore(device.handle, &binary, NULL, &target.ready));
    VK(vkCreateSemaphore(device.handle, &binary, NULL, &target.drawn));
    check_size(&frames, target, (VkExtent2D){800, 600}, 1);
    check_size(&frames, target, (VkExtent2D){515, 201}, 50);
    check_size(&frames, target, (VkExtent2D){1921, 1081}, 7);
    vkDestroySemaphore(device.handle, target.ready, NULL);
    vkDestroySemaphore(device.handle, target.drawn, NULL);
    frames_close(&frames);
    device_close(&device);
    puts("every frame is right");
    return 0;
}
