// Vulkan in one process and CUDA in another share an image. `two_processes 1000000` runs long
// enough to kill either one, and the other then ends in good order and says why.
//
// Look at what crosses the socket: two handles at the start, and then only frame numbers. A side
// sends a number once its signal has landed, and not when it is queued. So no wait is ever left on
// the GPU for a signal that died with its process.
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "channel.h"
#include "invert.h"
#include "vulkan.h"

#define NO_MORE_FRAMES (-1)

static const baton_image_params image_params = {
    .width = WIDTH,
    .height = HEIGHT,
    .format = VK_FORMAT_R8G8B8A8_UNORM,
};

// The two take strict turns, so one timeline will do: Vulkan signals odd values and CUDA even ones.
struct side {
    int channel;
    baton_context *context;
    baton_resource shared;
    baton_semaphore *timeline;
};

static baton_handoff handoff_at(const struct side *side, uint64_t value)
{
    return (baton_handoff){
        .resources = &side->shared,
        .resource_count = 1,
        .semaphore = side->timeline,
        .value = value,
    };
}

static void side_destroy(struct side *side)
{
    baton_semaphore_destroy(&side->timeline);
    baton_image_destroy(&side->shared.image);
    baton_context_destroy(&side->context);
    close(side->channel);
}

// The Vulkan process ------------------------------------------------------------------------------

static bool export_to_cuda(struct side *side)
{
    baton_exported_memory memory;
    baton_handle timeline;
    BATON(baton_image_create(side->context, &image_params, &side->shared.image));
    BATON(baton_semaphore_create(side->context, NULL, &side->timeline));
    BATON(baton_image_export(side->shared.image, &memory));
    BATON(baton_semaphore_export(side->timeline, &timeline));
    const bool is_sent = channel_send(side->channel, &memory, sizeof memory) &&
                         channel_send_handle(side->channel, memory.handle) &&
                         channel_send_handle(side->channel, timeline);
    baton_handle_close(&memory.handle);
    baton_handle_close(&timeline);
    return is_sent;
}

static bool run_vulkan_frame(const struct side *side, struct vulkan *vulkan,
                             const struct host_buffer *pixels, int frame)
{
    const baton_handoff to_cuda = handoff_at(side, 2 * (uint64_t)frame + 1);
    const baton_handoff to_vulkan = handoff_at(side, 2 * (uint64_t)frame + 2);
    const VkExtent2D size = {WIDTH, HEIGHT};
    VkImage image = baton_image_vulkan_image(side->shared.image);
    VkSemaphoreSubmitInfo signal, wait;

    write_pattern(pixels->mapped, frame);
    VkCommandBuffer before = vulkan_begin(vulkan);
    record_upload(before, pixels, image, size);
    BATON(baton_vulkan_release(&to_cuda, before, vulkan->queue_family, &signal));
    vulkan_submit(vulkan, before, NULL, &signal);
    vulkan_finish(vulkan);

    int reply;
    if (!channel_send(side->channel, &frame, sizeof frame) ||
        !channel_receive(side->channel, &reply, sizeof reply))
        return false;

    VkCommandBuffer after = vulkan_begin(vulkan);
    BATON(baton_vulkan_acquire(&to_vulkan, after, vulkan->queue_family, &wait));
    record_download(after, image, pixels, size);
    vulkan_submit(vulkan, after, &wait, NULL);
    vulkan_finish(vulkan);
    check_inverted(pixels->mapped, frame);
    return true;
}

static bool run_vulkan(int channel, int frame_count)
{
    struct vulkan vulkan = vulkan_open();
    struct host_buffer pixels = host_buffer_create(&vulkan, IMAGE_BYTES);
    struct side side = {.channel = channel};
    baton_context_params params = vulkan_context_params(&vulkan);
    params.flags = BATON_CONTEXT_VULKAN_ONLY;
    BATON(baton_context_create(&params, &side.context));

    bool has_peer = export_to_cuda(&side);
    for (int frame = 0; has_peer && frame < frame_count; frame++)
        has_peer = run_vulkan_frame(&side, &vulkan, &pixels, frame);
    has_peer = has_peer && channel_send(channel, &(int){NO_MORE_FRAMES}, sizeof(int));

    side_destroy(&side);
    host_buffer_destroy(&vulkan, &pixels);
    vulkan_close(&vulkan);
    if (!has_peer)
        fputs("the Vulkan process has ended, because the CUDA process is gone\n", stderr);
    return has_peer;
}

// The CUDA process --------------------------------------------------------------------------------

static bool import_from_vulkan(struct side *side)
{
    baton_exported_memory memory;
    baton_handle timeline;
    if (!channel_receive(side->channel, &memory, sizeof memory) ||
        !channel_receive_handle(side->channel, &memory.handle) ||
        !channel_receive_handle(side->channel, &timeline))
        return false;

    baton_context_params params = {0};
    BATON(baton_cuda_find_device(memory.device_uuid, &params.cuda_device));
    BATON(baton_context_create(&params, &side->context));
    BATON(baton_image_import(side->context, &image_params, &memory, &side->shared.image));
    BATON(baton_semaphore_import(side->context, NULL, timeline, &side->timeline));
    baton_handle_close(&memory.handle);
    baton_handle_close(&timeline);
    return true;
}

static bool serve_frames(const struct side *side)
{
    cudaStream_t stream;
    CUDA(cudaSetDevice(baton_context_cuda_device(side->context)));
    CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CUDA(load_invert());

    int frame = 0;
    while (channel_receive(side->channel, &frame, sizeof frame) && frame != NO_MORE_FRAMES) {
        const baton_handoff to_cuda = handoff_at(side, 2 * (uint64_t)frame + 1);
        const baton_handoff to_vulkan = handoff_at(side, 2 * (uint64_t)frame + 2);
        BATON(baton_cuda_acquire(&to_cuda, stream));
        CUDA(launch_invert(baton_image_cuda_surface(side->shared.image), stream));
        BATON(baton_cuda_release(&to_vulkan, stream));
        CUDA(cudaStreamSynchronize(stream));
        if (!channel_send(side->channel, &frame, sizeof frame))
            break;
    }
    CUDA(cudaStreamDestroy(stream));
    return frame == NO_MORE_FRAMES;
}

static bool run_cuda(int channel)
{
    struct side side = {.channel = channel};
    const bool has_peer = import_from_vulkan(&side) && serve_frames(&side);
    side_destroy(&side);
    if (!has_peer)
        fputs("the CUDA process has ended, because the Vulkan process is gone\n", stderr);
    return has_peer;
}

int main(int argc, char **argv)
{
    char *rest = "";
    const long frame_count = argc > 1 ? strtol(argv[1], &rest, 10) : 100;
    if (argc > 2 || *rest || frame_count < 1 || frame_count > INT32_MAX)
        STOP(2, "usage: two_processes [FRAMES]");

    // Fork before either API starts, as neither survives a fork.
    int ends[2];
    const pid_t child = socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0 ? fork() : -1;
    if (child < 0)
        STOP(1, "cannot start a second process");
    close(ends[child == 0 ? 0 : 1]);
    if (child == 0)
        return run_cuda(ends[1]) ? 0 : 1;

    fprintf(stderr, "Vulkan is process %d, and CUDA is process %d\n", getpid(), child);
    const bool is_done = run_vulkan(ends[0], (int)frame_count);
    int status = 0;
    if (waitpid(child, &status, 0) != child || status != 0 || !is_done)
        return 1;
    printf("two_processes: all %ld frames are right\n", frame_count);
    return 0;
}
