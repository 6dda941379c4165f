// Times a hand-off in one direction: CUDA fills a 1080p buffer, and Vulkan copies it.
//
// Each kind of queue has a turn. The GPU must switch from CUDA's context for a graphics or a
// compute queue, but a transfer queue has an engine of its own.
#include <stdbool.h>
#include <time.h>

#include "vulkan.h"

enum {
    BYTES = 1920 * 1080 * 4,
    OTHER_WORK_BYTES = 1 << 28,
    FRAMES = 500,
};

struct pipeline {
    struct vulkan vulkan;
    baton_resource slots[2], copy;
    baton_semaphore *filled, *emptied;
    uint64_t frame;
    void *other_work;
};

static double now_us(void)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return 1e6 * (double)now.tv_sec + 1e-3 * (double)now.tv_nsec;
}

static void hand_over(struct pipeline *p)
{
    const uint64_t frame = ++p->frame;
    const baton_resource *slot = &p->slots[frame % 2];
    const baton_handoff to_vulkan = {slot, 1, .semaphore = p->filled, .value = frame};
    baton_handoff to_cuda = {slot, 1, .semaphore = p->emptied, .value = frame - 2};
    VkSemaphoreSubmitInfo wait, signal;

    if (frame > 2)
        BATON(baton_cuda_acquire(&to_cuda, NULL));
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the runtime takes the driver's addresses so.
    CUDA(cudaMemsetAsync((void *)baton_buffer_cuda_pointer(slot->buffer), 1, BYTES, NULL));
    BATON(baton_cuda_release(&to_vulkan, NULL));

    to_cuda.value = frame;
    VkCommandBuffer commands = vulkan_begin(&p->vulkan);
    BATON(baton_vulkan_acquire(&to_vulkan, commands, p->vulkan.queue_family, &wait));
    vkCmdCopyBuffer(commands, baton_buffer_vulkan_buffer(slot->buffer),
                    baton_buffer_vulkan_buffer(p->copy.buffer), 1, &(VkBufferCopy){.size = BYTES});
    BATON(baton_vulkan_release(&to_cuda, commands, p->vulkan.queue_family, &signal));
    vulkan_submit(&p->vulkan, commands, &wait, &signal);
}

static double time_frames(struct pipeline *p, int other_passes, bool hands_over)
{
    const double start = now_us();
    for (int i = 0; i < FRAMES; i++) {
        for (int pass = 0; pass < other_passes; pass++)
            CUDA(cudaMemsetAsync(p->other_work, pass, OTHER_WORK_BYTES, NULL));
        if (hands_over)
            hand_over(p);
        else
            CUDA(cudaMemsetAsync(p->other_work, 1, BYTES, NULL));
    }
    CUDA(cudaStreamSynchronize(NULL));
    VK(vkQueueWaitIdle(p->vulkan.queue));
    const double each = (now_us() - start) / FRAMES;
    vulkan_finish(&p->vulkan);
    return each;
}

static void time_queue(const char *name, VkQueueFlagBits kind)
{
    struct pipeline p = {.vulkan = vulkan_open_with(kind, NULL, 0)};
    const baton_context_params device = vulkan_context_params(&p.vulkan);
    const baton_buffer_params frame = {.size = BYTES};
    baton_context *context;
    CUDA(cudaMalloc(&p.other_work, OTHER_WORK_BYTES));
    BATON(baton_context_create(&device, &context));
    BATON(baton_semaphore_create(context, NULL, &p.filled));
    BATON(baton_semaphore_create(context, NULL, &p.emptied));
    BATON(baton_buffer_create(context, &frame, &p.copy.buffer));
    for (int i = 0; i < 2; i++) {
        BATON(baton_buffer_create(context, &frame, &p.slots[i].buffer));
        baton_buffer_set_owner(p.slots[i].buffer, BATON_OWNER_CUDA);
    }

    time_frames(&p, 1, true); // To warm up.
    for (int passes = 0; passes <= 8; passes += 8) {
        const double alone = time_frames(&p, passes, false);
        printf("%s queue: %.0f us more for a frame of %.0f us\n", name,
               time_frames(&p, passes, true) - alone, alone);
    }

    baton_buffer_destroy(&p.slots[0].buffer);
    baton_buffer_destroy(&p.slots[1].buffer);
    baton_buffer_destroy(&p.copy.buffer);
    baton_semaphore_destroy(&p.filled);
    baton_semaphore_destroy(&p.emptied);
    baton_context_destroy(&context);
    CUDA(cudaFree(p.other_work));
    vulkan_close(&p.vulkan);
}

int main(void)
{
    time_queue("graphics", VK_QUEUE_GRAPHICS_BIT);
    time_queue("compute", VK_QUEUE_COMPUTE_BIT);
    time_queue("transfer", VK_QUEUE_TRANSFER_BIT);
    return 0;
}
