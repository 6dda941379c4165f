// Makes the library calls that the program has no use for, as a careful caller would: it stops at
// the first failure, says why, and destroys what it has.
#include "gpu/cuda/interop.h"

#include <baton/external.h>
#include <baton/gl.h>

#include "commands/console.h"
#include "gpu/gl/headless.h"
#include "gpu/gl/image.h"
#include "gpu/vulkan/resources.h"

struct tour {
    struct gpu gpu;
    struct headless_gl headless;
    GLuint gl_buffer;
    baton_context *context, *borrowed, *cuda_only;
    CUstream stream;
    struct gpu_image own_image;
    baton_image *images[5];
    baton_buffer *buffers[5];
    baton_semaphore *semaphores[2];
    baton_exported_memory memory;
};

static enum status open_contexts(struct tour *tour)
{
    VkPhysicalDevice found = NULL;
    TRY(gpu_create(&tour->gpu, &(struct instance_params){0}, &(struct adapter_choice){0}));
    TRY(BATON(
        baton_vulkan_find_device(vkGetInstanceProcAddr, tour->gpu.instance.handle, 0, &found)));
    baton_context_params params = interop_params_for(&tour->gpu);
    TRY(interop_open(params, &tour->context));
    params.cuda_context = baton_context_cuda_context(tour->context);
    TRY(interop_open(params, &tour->borrowed));
    TRY(interop_open((baton_context_params){0}, &tour->cuda_only));
    TRY(cuda_load());
    TRY(CU(cuCtxSetCurrent, params.cuda_context));
    return CU(cuStreamCreate, &tour->stream, CU_STREAM_NON_BLOCKING);
}

static enum status share_images(struct tour *tour)
{
    const baton_image_params params = {8, 8, FORMAT_DISPLAY, VK_IMAGE_USAGE_SAMPLED_BIT,
                                       .mip_levels = 1};
    TRY(BATON(baton_image_create(tour->context, &params, &tour->images[0])));
    TRY(BATON(baton_image_export(tour->images[0], &tour->memory)));
    TRY(BATON(baton_image_import(tour->borrowed, &params, &tour->memory, &tour->images[1])));
    TRY(BATON(baton_image_import(tour->cuda_only, &params, &tour->memory, &tour->images[2])));
    baton_handle_close(&tour->memory.handle);

    adapter_can_export_image(&tour->gpu.adapter, params.format, params.usage);
    const struct gpu_image *own = &tour->own_image;
    const struct gpu_image_params same = {
        "own", {8, 8}, params.format, params.usage, .exportable = true};
    TRY(gpu_image_create(&tour->gpu, &same, &tour->own_image));
    TRY(BATON(baton_vulkan_export_memory(tour->context, own->memory, &tour->memory.handle)));
    const baton_allocation allocation = {own->memory, own->memory_size,
                                         .flags = BATON_MEMORY_DEDICATED,
                                         .handle = tour->memory.handle};
    TRY(BATON(
        baton_image_adopt(tour->context, &params, own->handle, &allocation, &tour->images[3])));
    baton_handle_close(&tour->memory.handle);
    return STATUS_OK;
}

static enum status share_buffer(struct tour *tour, uint32_t flags, baton_buffer *out[2])
{
    const baton_buffer_params params = {.size = 100, .flags = flags};
    TRY(BATON(baton_buffer_create(tour->context, &params, &out[0])));
    TRY(BATON(baton_buffer_export(out[0], &tour->memory)));
    TRY(BATON(baton_buffer_import(tour->borrowed, &params, &tour->memory, &out[1])));
    baton_handle_close(&tour->memory.handle);
    return STATUS_OK;
}

static enum status share_semaphore(struct tour *tour)
{
    TRY(BATON(baton_semaphore_create(tour->context, NULL, &tour->semaphores[0])));
    TRY(BATON(baton_semaphore_export(tour->semaphores[0], &tour->memory.handle)));
    return BATON(
        baton_semaphore_import(tour->borrowed, NULL, tour->memory.handle, &tour->semaphores[1]));
}

static enum status share_gl_layers(struct tour *tour)
{
    baton_gl_image_params params = {.target = GL_TEXTURE_2D_ARRAY};
    glCreateTextures(params.target, 1, &params.texture);
    glTextureStorage3D(params.texture, 1, GL_RGBA8, 4, 4, 2);
    TRY(BATON(baton_gl_image_register(tour->cuda_only, &params, &tour->images[4])));
    return BATON(baton_gl_map(&(baton_resource){.image = tour->images[4]}, 1, tour->stream));
}

// It is left mapped, as the layers are.
static enum status share_gl_buffer(struct tour *tour)
{
    TRY(headless_gl_open(&tour->headless, &(struct headless_gl_params){0}));
    glCreateBuffers(1, &tour->gl_buffer);
    glNamedBufferStorage(tour->gl_buffer, 16, NULL, GL_DYNAMIC_STORAGE_BIT);
    const baton_gl_buffer_params params = {.buffer = tour->gl_buffer};
    TRY(BATON(baton_gl_buffer_register(tour->cuda_only, &params, &tour->buffers[4])));
    return BATON(baton_gl_map(&(baton_resource){.buffer = tour->buffers[4]}, 1, tour->stream));
}

static enum status go_round(struct tour *tour)
{
    TRY(open_contexts(tour));
    TRY(share_images(tour));
    TRY(share_buffer(tour, 0, &tour->buffers[0]));
    TRY(share_buffer(tour, BATON_BUFFER_ALLOCATE_IN_CUDA, &tour->buffers[2]));
    TRY(share_semaphore(tour));
    TRY(share_gl_buffer(tour));
    return share_gl_layers(tour);
}

static void destroy_all(struct tour *tour)
{
    baton_handle_close(&tour->memory.handle);
    for (size_t i = COUNT_OF(tour->semaphores); i-- > 0;)
        baton_semaphore_destroy(&tour->semaphores[i]);
    for (size_t i = COUNT_OF(tour->buffers); i-- > 0;)
        baton_buffer_destroy(&tour->buffers[i]);
    for (size_t i = COUNT_OF(tour->images); i-- > 0;)
        baton_image_destroy(&tour->images[i]);
    if (tour->gpu.device)
        gpu_image_destroy(&tour->gpu, &tour->own_image);
    cuda_destroy_stream(tour->stream);
    baton_context_destroy(&tour->cuda_only);
    baton_context_destroy(&tour->borrowed);
    baton_context_destroy(&tour->context);
    headless_gl_close(&tour->headless);
    gpu_destroy(&tour->gpu);
}

int main(void)
{
    notice_set_listener(console_print_notice);
    struct tour tour = {0};
    go_round(&tour);
    destroy_all(&tour);
    if (!failure_is_pending())
        return STATUS_OK;
    notice("%s", failure_take());
    return STATUS_FAILED;
}
