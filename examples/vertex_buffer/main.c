// CUDA animates a mesh, and Vulkan draws it from the same memory. With --cuda-memory, CUDA
// allocates that memory and Vulkan imports it; only one flag changes.
//
// Look at the loop. CUDA has the first turn here, so a frame needs only one submit: it acquires the
// buffer, draws, and releases it for the next frame's kernel.
#include <string.h>

#include "renderer.h"
#include "wave.h"

#define FRAMES 10

// Each column of pixels is white as far down as the wave was at that time.
static void check(const uint8_t *pixels, float time)
{
    for (int x = 0; x < SIDE; x++) {
        int white = 0;
        for (int y = 0; y < SIDE; y++)
            white += pixels[y * SIDE + x] == 255;
        const float expected = (wave_at((2 * (float)x + 1) / SIDE - 1, time) + 1) / 2 * SIDE;
        if (fabsf((float)white - expected) > 1)
            STOP(1, "at time %g, column %d has %d white pixels, not %.1f", time, x, white,
                 expected);
    }
}

int main(int argc, char **argv)
{
    const int in_cuda = argc == 2 && !strcmp(argv[1], "--cuda-memory");
    if (argc > 1 && !in_cuda)
        STOP(2, "usage: vertex_buffer [--cuda-memory]");

    struct vulkan vulkan = vulkan_open();
    struct renderer renderer = renderer_create(&vulkan);
    struct host_buffer screens[FRAMES];
    cudaStream_t stream;
    CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));

    const baton_context_params device = vulkan_context_params(&vulkan);
    const baton_buffer_params params = {
        .size = VERTEX_COUNT * sizeof(float2),
        .usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT,
        .flags = in_cuda ? BATON_BUFFER_ALLOCATE_IN_CUDA : 0,
    };
    baton_context *context;
    baton_resource mesh = {0};
    baton_handoff to_vulkan = {.resources = &mesh, .resource_count = 1};
    baton_handoff to_cuda = to_vulkan;
    BATON(baton_context_create(&device, &context));
    BATON(baton_buffer_create(context, &params, &mesh.buffer));
    BATON(baton_semaphore_create(context, NULL, &to_vulkan.semaphore));
    BATON(baton_semaphore_create(context, NULL, &to_cuda.semaphore));
    baton_buffer_set_owner(mesh.buffer, BATON_OWNER_CUDA);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver API's pointers are integers.
    float2 *vertices = (float2 *)baton_buffer_cuda_pointer(mesh.buffer);

    for (int frame = 0; frame < FRAMES; frame++) {
        screens[frame] = host_buffer_create(&vulkan, (VkDeviceSize)SIDE * SIDE);
        to_vulkan.value = to_cuda.value = (uint64_t)frame + 1;
        VkSemaphoreSubmitInfo wait, signal;

        CUDA(launch_wave(vertices, (float)frame, stream));
        BATON(baton_cuda_release(&to_vulkan, stream));

        VkCommandBuffer commands = vulkan_begin(&vulkan);
        BATON(baton_vulkan_acquire(&to_vulkan, commands, vulkan.queue_family, &wait));
        renderer_record(&renderer, commands, baton_buffer_vulkan_buffer(mesh.buffer), VERTEX_COUNT);
        record_download(commands, renderer.image, &screens[frame], (VkExtent2D){SIDE, SIDE});
        BATON(baton_vulkan_release(&to_cuda, commands, vulkan.queue_family, &signal));
        vulkan_submit(&vulkan, commands, &wait, &signal);

        BATON(baton_cuda_acquire(&to_cuda, stream));
    }
    CUDA(cudaStreamSynchronize(stream));
    vulkan_finish(&vulkan);

    for (int frame = 0; frame < FRAMES; frame++) {
        check(screens[frame].mapped, (float)frame);
        host_buffer_destroy(&vulkan, &screens[frame]);
    }
    baton_semaphore_destroy(&to_cuda.semaphore);
    baton_semaphore_destroy(&to_vulkan.semaphore);
    baton_buffer_destroy(&mesh.buffer);
    baton_context_destroy(&context);
    CUDA(cudaStreamDestroy(stream));
    renderer_destroy(&vulkan, &renderer);
    vulkan_close(&vulkan);
    printf("vertex_buffer: all %d frames are right, in %s's memory\n", FRAMES,
           in_cuda ? "CUDA" : "Vulkan");
    return 0;
}
