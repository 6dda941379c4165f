// The Vulkan side of share_tensor.py, as a library for ctypes. In a real program this is the
// renderer. It has one shared buffer, which is CUDA's between calls, and one stream.
#include <string.h>

#include "vulkan.h"

struct engine {
    struct vulkan vulkan;
    struct host_buffer seen;
    cudaStream_t stream;
    baton_context *context;
    baton_resource shared;
    baton_handoff to_vulkan, to_cuda;
};

struct engine *engine_open(size_t bytes);
CUdeviceptr engine_pointer(const struct engine *engine);
cudaStream_t engine_stream(const struct engine *engine);
void engine_read(struct engine *engine, void *out);
void engine_close(struct engine *engine);

struct engine *engine_open(size_t bytes)
{
    struct engine *engine = calloc(1, sizeof *engine);
    if (!engine)
        STOP(1, "out of memory");
    engine->vulkan = vulkan_open();
    engine->seen = host_buffer_create(&engine->vulkan, bytes);
    CUDA(cudaStreamCreateWithFlags(&engine->stream, cudaStreamNonBlocking));

    // This takes the primary context, which PyTorch and CuPy use too.
    const baton_context_params device = vulkan_context_params(&engine->vulkan);
    BATON(baton_context_create(&device, &engine->context));
    BATON(baton_buffer_create(engine->context, &(baton_buffer_params){.size = bytes},
                              &engine->shared.buffer));
    baton_buffer_set_owner(engine->shared.buffer, BATON_OWNER_CUDA);
    engine->to_vulkan = engine->to_cuda =
        (baton_handoff){.resources = &engine->shared, .resource_count = 1};
    BATON(baton_semaphore_create(engine->context, NULL, &engine->to_vulkan.semaphore));
    BATON(baton_semaphore_create(engine->context, NULL, &engine->to_cuda.semaphore));
    return engine;
}

CUdeviceptr engine_pointer(const struct engine *engine)
{
    return baton_buffer_cuda_pointer(engine->shared.buffer);
}

cudaStream_t engine_stream(const struct engine *engine)
{
    return engine->stream;
}

// Vulkan reads the buffer, after all that has been queued on the stream.
void engine_read(struct engine *engine, void *out)
{
    struct vulkan *vulkan = &engine->vulkan;
    const VkBufferCopy all = {.size = baton_buffer_size(engine->shared.buffer)};
    VkSemaphoreSubmitInfo wait, signal;
    engine->to_cuda.value = ++engine->to_vulkan.value;
    BATON(baton_cuda_release(&engine->to_vulkan, engine->stream));

    VkCommandBuffer commands = vulkan_begin(vulkan);
    BATON(baton_vulkan_acquire(&engine->to_vulkan, commands, vulkan->queue_family, &wait));
    vkCmdCopyBuffer(commands, baton_buffer_vulkan_buffer(engine->shared.buffer),
                    engine->seen.handle, 1, &all);
    record_barrier(commands);
    BATON(baton_vulkan_release(&engine->to_cuda, commands, vulkan->queue_family, &signal));
    vulkan_submit(vulkan, commands, &wait, &signal);

    BATON(baton_cuda_acquire(&engine->to_cuda, engine->stream));
    vulkan_finish(vulkan);
    memcpy(out, engine->seen.mapped, all.size);
}

void engine_close(struct engine *engine)
{
    CUDA(cudaStreamSynchronize(engine->stream));
    baton_semaphore_destroy(&engine->to_cuda.semaphore);
    baton_semaphore_destroy(&engine->to_vulkan.semaphore);
    baton_buffer_destroy(&engine->shared.buffer);
    baton_context_destroy(&engine->context);
    CUDA(cudaStreamDestroy(engine->stream));
    host_buffer_destroy(&engine->vulkan, &engine->seen);
    vulkan_close(&engine->vulkan);
    free(engine);
}
