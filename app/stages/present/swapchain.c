// Presents through a Vulkan swapchain. Its images are never shared with CUDA: a blit fills them,
// which also puts red and blue where the surface wants them.
#include "base/clock.h"
#include "gpu/window/x11.h"
#include "stages/present/presenter.h"

#define MAX_IMAGES 16
#define MAX_CHOICES 256
#define ACQUIRE_TIMEOUT_NS 1000000000 // A compositor may starve a window that is out of sight.
#define MOST_TRIES 20
#define RETRY_PAUSE_US 25e3
#define NO_IMAGE UINT32_MAX

struct swapchain {
    struct presenter base;
    VkSurfaceKHR surface;
    VkSurfaceFormatKHR format;
    VkPresentModeKHR mode;
    bool has_told_of_vsync;

    VkSwapchainKHR handle;
    VkExtent2D extent;
    bool is_stale, is_unused, has_worked;
    VkImage images[MAX_IMAGES];
    uint32_t current;

    // Acquire and present take binary semaphores only.
    VkSemaphore acquired[MAX_SLOTS];
    // One for each image, not each slot: only acquiring the image again proves that its last
    // present has stopped waiting. On a rebuild and at exit, an idle queue is taken as proof.
    // Drivers honour that, though the specification gives a guarantee only with present fences.
    VkSemaphore filled[MAX_IMAGES];
};

// The frames are already sRGB-encoded, and a blit to an SRGB format would encode them again.
static enum status choose_format(struct swapchain *chain)
{
    VkSurfaceFormatKHR formats[MAX_CHOICES];
    uint32_t count = MAX_CHOICES;
    TRY(VK(vkGetPhysicalDeviceSurfaceFormatsKHR, chain->base.gpu->adapter.handle, chain->surface,
           &count, formats));
    for (uint32_t i = 0; i < count; i++) {
        const VkFormat format = formats[i].format;
        if (formats[i].colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
            (format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_R8G8B8A8_UNORM ||
             format == VK_FORMAT_A2B10G10R10_UNORM_PACK32)) {
            chain->format = formats[i];
            return STATUS_OK;
        }
    }
    return FAIL(STATUS_UNAVAILABLE, "the window's surface has no UNORM format");
}

static enum status choose_mode(struct swapchain *chain)
{
    chain->mode = VK_PRESENT_MODE_FIFO_KHR;
    if (window_driver_waits(chain->base.vsync))
        return STATUS_OK;

    VkPresentModeKHR modes[MAX_CHOICES];
    uint32_t count = MAX_CHOICES;
    TRY(VK(vkGetPhysicalDeviceSurfacePresentModesKHR, chain->base.gpu->adapter.handle,
           chain->surface, &count, modes));
    const VkPresentModeKHR best =
        chain->base.vsync ? VK_PRESENT_MODE_MAILBOX_KHR : VK_PRESENT_MODE_IMMEDIATE_KHR;
    for (uint32_t i = 0; i < count && chain->mode != best; i++) {
        if (modes[i] == best || modes[i] == VK_PRESENT_MODE_MAILBOX_KHR)
            chain->mode = modes[i];
    }
    if (chain->mode == VK_PRESENT_MODE_FIFO_KHR && !chain->base.vsync &&
        !chain->has_told_of_vsync) {
        notice("this display cannot turn vsync off");
        chain->has_told_of_vsync = true;
    }
    return STATUS_OK;
}

static uint32_t clamp(uint32_t value, uint32_t low, uint32_t high)
{
    return value < low ? low : value > high ? high : value;
}

static VkExtent2D choose_extent(const VkSurfaceCapabilitiesKHR *can, struct extent wanted)
{
    if (can->currentExtent.width != UINT32_MAX)
        return can->currentExtent;
    // Wayland leaves the choice to the program.
    return (VkExtent2D){
        clamp(wanted.width, can->minImageExtent.width, can->maxImageExtent.width),
        clamp(wanted.height, can->minImageExtent.height, can->maxImageExtent.height),
    };
}

// Leaves the swapchain stale while the window has no area. `created` is the driver's answer.
static enum status create(struct swapchain *chain, VkResult *created)
{
    const struct gpu *gpu = chain->base.gpu;
    *created = VK_SUCCESS;
    VkSurfaceCapabilitiesKHR can;
    TRY(VK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, gpu->adapter.handle, chain->surface, &can));
    if (!(can.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT))
        return FAIL(STATUS_UNAVAILABLE, "the window's surface cannot be copied to");
    chain->extent = choose_extent(&can, chain->base.window->framebuffer_size);
    chain->is_stale = chain->extent.width == 0 || chain->extent.height == 0;
    if (chain->is_stale)
        return STATUS_OK;

    const VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = chain->surface,
        .minImageCount = can.minImageCount + (can.minImageCount != can.maxImageCount),
        .imageFormat = chain->format.format,
        .imageColorSpace = chain->format.colorSpace,
        .imageExtent = chain->extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = can.currentTransform,
        .compositeAlpha = can.supportedCompositeAlpha & VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR
                              ? VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR
                              : VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR,
        .presentMode = chain->mode,
        .clipped = VK_TRUE,
        .oldSwapchain = chain->handle,
    };
    VkSwapchainKHR handle = VK_NULL_HANDLE;
    *created = vkCreateSwapchainKHR(gpu->device, &info, NULL, &handle);
    vkDestroySwapchainKHR(gpu->device, chain->handle, NULL); // Even a failure retires it.
    chain->handle = *created == VK_SUCCESS ? handle : VK_NULL_HANDLE;
    return STATUS_OK;
}

// NVIDIA's X11 driver can fail to make a swapchain while the window is changing size, so try again.
// If the driver has never made one, the cause is rather that it cannot serve this display.
static enum status rebuild(struct swapchain *chain)
{
    const struct gpu *gpu = chain->base.gpu;
    TRY(VK(vkQueueWaitIdle, gpu->queue));
    VkResult created = VK_SUCCESS;
    TRY(create(chain, &created));
    for (int tries = 1;
         tries < MOST_TRIES && chain->has_worked &&
         (created == VK_ERROR_INITIALIZATION_FAILED || created == VK_ERROR_OUT_OF_DATE_KHR);
         tries++) {
        clock_wait_until(clock_us() + RETRY_PAUSE_US);
        TRY(create(chain, &created));
    }
    chain->is_stale |= created != VK_SUCCESS;
    TRY(vk_check("vkCreateSwapchainKHR", created));
    if (chain->is_stale)
        return STATUS_OK;
    chain->has_worked = chain->is_unused = true;

    uint32_t count = 0;
    TRY(VK(vkGetSwapchainImagesKHR, gpu->device, chain->handle, &count, NULL));
    if (count > MAX_IMAGES)
        return FAIL(STATUS_UNAVAILABLE, "the swapchain has too many images (%u)", count);
    return VK(vkGetSwapchainImagesKHR, gpu->device, chain->handle, &count, chain->images);
}

// Sets `current`, to NO_IMAGE if this frame has to go unseen.
static enum status acquire(struct swapchain *chain, const struct frame *frame)
{
    chain->current = NO_IMAGE;
    if (chain->is_stale)
        TRY(rebuild(chain));
    if (chain->is_stale)
        return STATUS_OK;

    uint32_t index = 0;
    chain->is_unused = false;
    const VkResult result =
        vkAcquireNextImageKHR(chain->base.gpu->device, chain->handle, ACQUIRE_TIMEOUT_NS,
                              chain->acquired[frame->slot], VK_NULL_HANDLE, &index);
    chain->is_stale = result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
    if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_TIMEOUT || result == VK_NOT_READY)
        return STATUS_OK;
    if (result != VK_SUBOPTIMAL_KHR)
        TRY(vk_check("vkAcquireNextImageKHR", result));
    chain->current = index;
    return STATUS_OK;
}

static enum status record(struct presenter *base, VkCommandBuffer commands,
                          const struct frame *frame, const struct gpu_image *image,
                          struct submit *submit)
{
    struct swapchain *chain = (struct swapchain *)base;
    TRY(window_forgive_if_lost(base->window, acquire(chain, frame)));
    if (chain->current == NO_IMAGE)
        return STATUS_OK;
    submit->waits[submit->wait_count++] = semaphore_at(chain->acquired[frame->slot], 0);
    submit->signals[submit->signal_count++] = semaphore_at(chain->filled[chain->current], 0);

    VkImage target = chain->images[chain->current];
    // The sizes differ while the window is being resized, or if its new size could not be had.
    const VkImageBlit region = {
        .srcSubresource = COLOUR_LAYER,
        .srcOffsets[1] = {(int32_t)frame->size.width, (int32_t)frame->size.height, 1},
        .dstSubresource = COLOUR_LAYER,
        .dstOffsets[1] = {(int32_t)chain->extent.width, (int32_t)chain->extent.height, 1},
    };
    record_transition(commands, target, USE_DISCARD, USE_COPY_TARGET);
    vkCmdBlitImage(commands, image->handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target,
                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region, VK_FILTER_NEAREST);
    record_transition(commands, target, USE_COPY_TARGET, USE_PRESENT);
    return STATUS_OK;
}

static enum status display(struct presenter *base, const VkSemaphoreSubmitInfo *copied)
{
    (void)copied;
    struct swapchain *chain = (struct swapchain *)base;
    if (chain->current == NO_IMAGE)
        return STATUS_OK;

    const VkPresentInfoKHR present = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &chain->filled[chain->current],
        .swapchainCount = 1,
        .pSwapchains = &chain->handle,
        .pImageIndices = &chain->current,
    };
    window_will_present(base->window, base->vsync);
    const VkResult result = vkQueuePresentKHR(base->gpu->queue, &present);
    if (result != VK_ERROR_OUT_OF_DATE_KHR && result != VK_SUBOPTIMAL_KHR)
        return vk_check("vkQueuePresentKHR", result);
    chain->is_stale = true;
    return STATUS_OK;
}

// Rebuilds now, not at the next frame, so that the swapchain gets its memory before the path does.
static enum status suit_window(struct swapchain *chain)
{
    const struct presenter *base = &chain->base;
    const VkPresentModeKHR mode = chain->mode;
    TRY(choose_mode(chain));
    const bool is_right = chain->is_unused && !chain->is_stale && mode == chain->mode &&
                          extent_equal(base->window->framebuffer_size,
                                       (struct extent){chain->extent.width, chain->extent.height});
    return is_right ? STATUS_OK : rebuild(chain);
}

static enum status resize(struct presenter *base, struct extent size)
{
    (void)size; // The swapchain takes the window's size. A blit makes up any difference.
    return window_forgive_if_lost(base->window, suit_window((struct swapchain *)base));
}

static enum status start(struct presenter *base)
{
    struct swapchain *chain = (struct swapchain *)base;
    const struct gpu *gpu = base->gpu;
    VkBool32 can_present = VK_FALSE;
    if (gpu->can_make_swapchain) {
        TRY(window_create_surface(base->window, gpu->instance.handle, &chain->surface));
        TRY(VK(vkGetPhysicalDeviceSurfaceSupportKHR, gpu->adapter.handle, gpu->adapter.queue_family,
               chain->surface, &can_present));
        TRY(x11_take_error());
    }
    if (!can_present)
        return FAIL(STATUS_UNAVAILABLE, "%s cannot present to this display",
                    gpu->adapter.properties.deviceName);

    for (int i = 0; i < MAX_SLOTS; i++)
        TRY(gpu_create_semaphore(gpu, VK_SEMAPHORE_TYPE_BINARY, &chain->acquired[i]));
    for (int i = 0; i < MAX_IMAGES; i++)
        TRY(gpu_create_semaphore(gpu, VK_SEMAPHORE_TYPE_BINARY, &chain->filled[i]));
    TRY(choose_format(chain));
    TRY(suit_window(chain));
    return x11_take_error();
}

static void stop(struct presenter *base)
{
    const struct swapchain *chain = (struct swapchain *)base;
    const struct gpu *gpu = base->gpu;
    if (chain->handle)
        vkDestroySwapchainKHR(gpu->device, chain->handle, NULL);
    if (chain->surface)
        vkDestroySurfaceKHR(gpu->instance.handle, chain->surface, NULL);
    for (int i = 0; i < MAX_SLOTS; i++)
        vkDestroySemaphore(gpu->device, chain->acquired[i], NULL);
    for (int i = 0; i < MAX_IMAGES; i++)
        vkDestroySemaphore(gpu->device, chain->filled[i], NULL);
}

const struct presenter_type swapchain_presenter = {
    .name = "swapchain",
    .struct_size = sizeof(struct swapchain),
    .reads_as = USE_COPY_SOURCE,
    .start = start,
    .stop = stop,
    .resize = resize,
    .record = record,
    .display = display,
};
