// A CUDA kernel as a command in Vulkan's command buffer.
//
// Look at record: there is one submit, and no semaphore, CUDA context or stream. ../minimal does
// the same job with a hand-off.
#include <baton/inline.h>

#include "invert.h"
#include "vulkan.h"

#include "invert.fatbin.h"

static void record(VkCommandBuffer commands, const struct host_buffer *pixels, VkImage image,
                   const baton_inline_kernel *kernel, CUsurfObject surface)
{
    const VkExtent2D size = {WIDTH, HEIGHT};
    const baton_inline_launch launch = {
        .kernel = kernel,
        .grid = {(WIDTH + 15) / 16, (HEIGHT + 15) / 16},
        .block = {16, 16},
        .arguments = (const void *[]){&surface},
        .argument_count = 1,
    };
    record_upload(commands, pixels, image, size);
    record_barrier(commands);
    BATON(baton_inline_record(commands, &launch));
    record_download(commands, image, pixels, size); // It begins with a barrier too.
}

int main(void)
{
    const char *const extensions[] = {VK_NVX_BINARY_IMPORT_EXTENSION_NAME,
                                      VK_NVX_IMAGE_VIEW_HANDLE_EXTENSION_NAME};
    struct vulkan vulkan = vulkan_open_with(VK_QUEUE_GRAPHICS_BIT, extensions, 2);
    struct host_buffer pixels = host_buffer_create(&vulkan, IMAGE_BYTES);

    baton_context_params device = vulkan_context_params(&vulkan);
    device.flags = BATON_CONTEXT_VULKAN_ONLY;
    const baton_inline_module_params code = {.code = invert_fatbin,
                                             .code_bytes = sizeof invert_fatbin};
    baton_context *context;
    baton_inline_module *module;
    const baton_inline_kernel *kernel;
    BATON(baton_context_create(&device, &context));
    BATON(baton_inline_module_create(context, &code, &module));
    BATON(baton_inline_module_kernel(module, "invert", &kernel));

    // Any storage image will do. Making it with the library only saves lines.
    const baton_image_params params = {WIDTH, HEIGHT, .format = VK_FORMAT_R8G8B8A8_UNORM};
    baton_image *image;
    CUsurfObject surface;
    BATON(baton_image_create(context, &params, &image));
    VkImageView view = vulkan_view(&vulkan, baton_image_vulkan_image(image), params.format);
    BATON(baton_inline_surface(context, view, &surface));

    write_pattern(pixels.mapped, 0);
    VkCommandBuffer commands = vulkan_begin(&vulkan);
    record(commands, &pixels, baton_image_vulkan_image(image), kernel, surface);
    vulkan_submit(&vulkan, commands, NULL, NULL);
    vulkan_finish(&vulkan);
    check_inverted(pixels.mapped, 0);

    vkDestroyImageView(vulkan.device, view, NULL);
    baton_image_destroy(&image);
    baton_inline_module_destroy(&module);
    baton_context_destroy(&context);
    host_buffer_destroy(&vulkan, &pixels);
    vulkan_close(&vulkan);
    puts("inline: every byte is right");
    return 0;
}
