// Kernels in a command buffer. lavapipe stops at the first, and the host then runs them all, so the
// barriers between them go unchecked.
#include <sched.h>
#include <stdio.h>

#include "stand_in/vulkan/vulkan_half.h"

struct inline_module {
    struct object object;
};

struct inline_kernel {
    struct object object;
    char name[64];
};

struct image_view {
    struct object object;
    uintptr_t image;
    struct array *array; // These two from when a kernel's handle is asked for.
    struct view *surface;
};

static VkResult create_module(VkDevice device, const VkCuModuleCreateInfoNVX *info, void *allocator,
                              VkCuModuleNVX *out)
{
    (void)device, (void)allocator;
    if (info->pNext && setting("REFUSES_TEXTURES"))
        return VK_ERROR_INITIALIZATION_FAILED;
    *out = handle_of(OBJECT_NEW(inline_module, NULL));
    return VK_SUCCESS;
}

static void destroy_module(VkDevice device, VkCuModuleNVX module)
{
    (void)device;
    object_free(OBJECT(inline_module, module));
}

static VkResult create_kernel(VkDevice device, const VkCuFunctionCreateInfoNVX *info,
                              void *allocator, VkCuFunctionNVX *out)
{
    (void)device, (void)allocator;
    struct inline_kernel *kernel = OBJECT_NEW(inline_kernel, OBJECT(inline_module, info->module));
    snprintf(kernel->name, sizeof kernel->name, "%s", info->pName);
    *out = handle_of(kernel);
    return VK_SUCCESS;
}

static void destroy_kernel(VkDevice device, VkCuFunctionNVX kernel)
{
    (void)device;
    object_free(OBJECT(inline_kernel, kernel));
}

static VkResult create_view(VkDevice device, const VkImageViewCreateInfo *info, void *allocator,
                            VkImageView *out)
{
    MUST(vkCreateImageView, device, info, allocator, out);
    struct image_view *view = OBJECT_NEW(image_view, OBJECT_IF_ANY(resource, info->image));
    view->object.handle = (uintptr_t)*out;
    view->image = (uintptr_t)info->image;
    return VK_SUCCESS;
}

static void destroy_view(VkDevice device, VkImageView handle, void *allocator)
{
    if (!handle)
        return;
    struct image_view *view = OBJECT(image_view, handle);
    if (view->surface) {
        object_free(view->surface);
        object_free(view->array);
    }
    object_free(view);
    LAVAPIPE(vkDestroyImageView, device, handle, allocator);
}

// To lavapipe all memory is the host's, and mapping it only gives its address.
static struct array *array_over(const struct resource *image)
{
    void *bytes = NULL;
    VkSubresourceLayout layout;
    MUST(vkMapMemory, this_device->handle, handle_of(OBJECT(memory, image->memory)), image->offset,
         VK_WHOLE_SIZE, 0, &bytes);
    LAVAPIPE(vkGetImageSubresourceLayout, this_device->handle, handle_of(image),
             &(VkImageSubresource){.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT}, &layout);
    struct array *array = OBJECT_NEW(array, NULL);
    array->bytes = bytes;
    array->width = image->image.extent.width;
    array->height = image->image.extent.height;
    array->pixel_bytes = image->image.format == VK_FORMAT_R16G16B16A16_SFLOAT ? 8 : 4;
    array->row_bytes = layout.rowPitch;
    return array;
}

static uint32_t get_surface(VkDevice device, const VkImageViewHandleInfoNVX *info)
{
    (void)device;
    struct image_view *view = OBJECT(image_view, info->imageView);
    const struct resource *image = OBJECT(resource, view->image);
    DEMAND(image->image.usage & VK_IMAGE_USAGE_STORAGE_BIT, "a surface needs a storage image");
    if (!view->surface) {
        view->array = array_over(image);
        view->surface = OBJECT_NEW(view, view->array);
        view->surface->array = view->array->object.handle;
    }
    return (uint32_t)view->surface->object.handle;
}

// The stand-in's kernels sample nothing, so a surface will do.
static uint64_t get_texture(VkDevice device, const VkImageViewHandleInfoNVX *info)
{
    const struct resource *image = OBJECT(resource, OBJECT(image_view, info->imageView)->image);
    DEMAND(info->sampler && image->image.usage & VK_IMAGE_USAGE_SAMPLED_BIT,
           "a texture needs a sampler and a sampled image");
    return get_surface(device, info);
}

static void record_stop(VkCommandBuffer handle, struct commands *commands)
{
    const VkEventCreateInfo event = {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    MUST(vkCreateEvent, this_device->handle, &event, NULL, &commands->reached_kernels);
    MUST(vkCreateEvent, this_device->handle, &event, NULL, &commands->ran_kernels);
    LAVAPIPE(vkCmdSetEvent, handle, commands->reached_kernels, all);
    LAVAPIPE(vkCmdWaitEvents, handle, 1, &commands->ran_kernels, VK_PIPELINE_STAGE_HOST_BIT, all, 0,
             NULL, 0, NULL, 0, NULL);
}

static void record_launch(VkCommandBuffer handle, const VkCuLaunchInfoNVX *info)
{
    struct commands *commands = OBJECT(commands, handle);
    DEMAND(commands->launch_count < MAX_LAUNCHES && info->paramCount == 1,
           "there are too many launches or arguments");
    if (commands->launch_count == 0)
        record_stop(handle, commands);
    commands->launches[commands->launch_count++] =
        launch_of(OBJECT(inline_kernel, info->function)->name, (void *const *)info->pParams);
}

void commands_run_kernels(const struct commands *commands)
{
    if (commands->launch_count == 0)
        return;
    while (LAVAPIPE(vkGetEventStatus, this_device->handle, commands->reached_kernels) !=
           VK_EVENT_SET)
        sched_yield();
    for (size_t i = 0; i < commands->launch_count; i++)
        launch_run(&commands->launches[i], NULL);
    MUST(vkSetEvent, this_device->handle, commands->ran_kernels);
}

const struct entry kernel_entries[] = {
    ENTRY("vkCreateCuModuleNVX", create_module),    ENTRY("vkDestroyCuModuleNVX", destroy_module),
    ENTRY("vkCreateCuFunctionNVX", create_kernel),  ENTRY("vkDestroyCuFunctionNVX", destroy_kernel),
    ENTRY("vkCreateImageView", create_view),        ENTRY("vkDestroyImageView", destroy_view),
    ENTRY("vkGetImageViewHandleNVX", get_surface),  ENTRY("vkGetImageViewHandle64NVX", get_texture),
    ENTRY("vkCmdCuLaunchKernelNVX", record_launch), {0},
};
