// One image goes from Vulkan to CUDA and back.
//
// Look at round_trip: four calls, two submits, and no wait on the CPU between them. ../raw is the
// same program with no library.
#include "invert.h"
#include "vulkan.h"

static void round_trip(const struct vulkan *vulkan, const struct host_buffer *pixels,
                       baton_image *image, baton_semaphore *timeline, cudaStream_t stream)
{
    const VkExtent2D size = {WIDTH, HEIGHT};
    const baton_resource shared = {.image = image};
    baton_handoff handoff = {.resources = &shared, .resource_count = 1, .semaphore = timeline};
    VkSemaphoreSubmitInfo signal, wait;

    // Vulkan fills the image and lets go of it.
    handoff.value = 1;
    VkCommandBuffer before = vulkan_begin(vulkan);
    record_upload(before, pixels, baton_image_vulkan_image(image), size);
    BATON(baton_vulkan_release(&handoff, before, vulkan->queue_family, &signal));
    vulkan_submit(vulkan, before, NULL, &signal);

    // CUDA waits its turn, works, and lets go.
    BATON(baton_cuda_acquire(&handoff, stream));
    CUDA(launch_invert(baton_image_cuda_surface(image), stream));
    handoff.value = 2;
    BATON(baton_cuda_release(&handoff, stream));

    // Vulkan waits its turn, and reads the result.
    VkCommandBuffer after = vulkan_begin(vulkan);
    BATON(baton_vulkan_acquire(&handoff, after, vulkan->queue_family, &wait));
    record_download(after, baton_image_vulkan_image(image), pixels, size);
    vulkan_submit(vulkan, after, &wait, NULL);
}

int main(void)
{
    struct vulkan vulkan = vulkan_open();
    struct host_buffer pixels = host_buffer_create(&vulkan, IMAGE_BYTES);
    cudaStream_t stream;
    CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CUDA(load_invert());

    const baton_context_params device = vulkan_context_params(&vulkan);
    const baton_image_params params = {
        .width = WIDTH,
        .height = HEIGHT,
        .format = VK_FORMAT_R8G8B8A8_UNORM,
    };
    baton_context *context;
    baton_image *image;
    baton_semaphore *timeline;
    BATON(baton_context_create(&device, &context));
    BATON(baton_image_create(context, &params, &image));
    BATON(baton_semaphore_create(context, NULL, &timeline));

    write_pattern(pixels.mapped, 0);
    round_trip(&vulkan, &pixels, image, timeline, stream);
    CUDA(cudaStreamSynchronize(stream));
    vulkan_finish(&vulkan);
    check_inverted(pixels.mapped, 0);

    baton_semaphore_destroy(&timeline);
    baton_image_destroy(&image);
    baton_context_destroy(&context);
    CUDA(cudaStreamDestroy(stream));
    host_buffer_destroy(&vulkan, &pixels);
    vulkan_close(&vulkan);
    puts("minimal: every byte is right");
    return 0;
}
