// Images, composed by CUDA. They go one way, and with no window they never leave CUDA.
//
//     CUDA       compose, any effects, flatten
//     graphics                                   upload, present
//
// A user's code shares the context, so the host sees CUDA's work end before it tells graphics.
#include "stages/cuda_stage.h"

#include <baton/gl.h>

#include "base/clock.h"
#include "modules.h"
#include "paths/images.h"

struct cuda_images {
    struct images_path images;
    struct cuda_stage cuda;
    CUmodule module;
    CUfunction compose, flatten, to_rows;
    struct block *tiles;
    struct scratch light[INPUT + 1]; // The effects' output and input.

    // The flattened frame is in a shared buffer, or on the copy path, in a block.
    baton_resource shared;
    GLuint gl_buffer;
    struct block *unshared;
    baton_semaphore *filled, *emptied; // CUDA signals `filled`, and Vulkan `emptied`.
    uint64_t emptied_value;            // 0 until Vulkan has had this buffer.
};

// The frame ---------------------------------------------------------------------------------------

static enum status run_effects(struct cuda_images *path, const struct frame *frame)
{
    const struct plan_handles images[MAX_SLOT_IMAGES] = {path->light[OUTPUT].handles,
                                                         path->light[INPUT].handles};
    const struct kernel_size size = extent_for_kernels(frame->size);
    const struct kernel_size block = {ROWS_BLOCK_WIDTH, ROWS_BLOCK_HEIGHT};
    union kernel_params params = {
        .rows = {{images[OUTPUT].surface, size}, (kernel_handle)path->images.frame->address}};
    TRY(cuda_stage_run(&path->cuda, frame, images));
    return cuda_launch(path->to_rows, tiles(size, block.width, block.height * ROWS_PER_THREAD),
                       block, &params, path->cuda.stream);
}

static enum status make_frame(struct path *base, const struct frame *frame)
{
    struct cuda_images *path = (struct cuda_images *)base;
    images_lay_out(&path->images, frame, path->tiles->address);
    struct compose_params params = path->images.layout;
    params.frame.handle = path->light[INPUT].handles.surface;
    path->images.composed.start = clock_us();
    if (params.grid.count > 0)
        TRY(CU(cuMemcpyHtoDAsync, (CUdeviceptr)params.tiles, path->images.tiles,
               (size_t)params.grid.count * sizeof *params.tiles, path->cuda.stream));
    TRY(cuda_launch_on_pixels(path->compose, params.frame.size, &params, path->cuda.stream));
    if (params.is_light)
        TRY(run_effects(path, frame));
    TRY(cuda_poll_stream(path->cuda.stream));
    path->images.composed.end = clock_us();
    return STATUS_OK;
}

static enum status flatten(const struct cuda_images *path, CUdeviceptr rows)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): only the kernel follows it.
    struct flatten_params params = {path->images.layout, (uint32_t *)rows};
    return cuda_launch_on_pixels(path->flatten, params.composed.frame.size, &params,
                                 path->cuda.stream);
}

static enum status show_with_vulkan(struct cuda_images *path, const struct frame *frame)
{
    struct vulkan_graphics *vulkan = path->images.base.vulkan;
    const uint32_t family = vulkan->gpu.adapter.queue_family;
    const baton_handoff to_vulkan = {&path->shared, 1, .semaphore = path->filled,
                                     .value = frame_value(frame)};
    baton_handoff to_cuda = {&path->shared, 1, .semaphore = path->emptied,
                             .value = path->emptied_value};
    VkCommandBuffer commands;
    VkSemaphoreSubmitInfo wait, signal;

    if (to_cuda.value > 0)
        TRY(BATON(baton_cuda_acquire(&to_cuda, path->cuda.stream)));
    TRY(flatten(path, baton_buffer_cuda_pointer(path->shared.buffer)));
    TRY(BATON(baton_cuda_release(&to_vulkan, path->cuda.stream)));
    TRY(cuda_poll_stream(path->cuda.stream));

    // Vulkan lets go of the buffer at once, so that CUDA need not wait for it in the next frame.
    to_cuda.value = path->emptied_value = frame_value(frame);
    TRY(vulkan_frame_begin_render(vulkan, frame, &commands));
    TRY(BATON(baton_vulkan_acquire(&to_vulkan, commands, family, &wait)));
    record_upload(commands, baton_buffer_vulkan_buffer(path->shared.buffer),
                  path->images.vulkan.handle, frame->size, USE_STORAGE);
    TRY(BATON(baton_vulkan_release(&to_cuda, commands, family, &signal)));
    TRY(vulkan_frame_submit_render(vulkan, frame, &wait, &signal));
    return images_present_with_vulkan(&path->images, frame, VK_NULL_HANDLE);
}

static enum status show_with_gl(struct cuda_images *path, const struct frame *frame)
{
    TRY(BATON(baton_gl_map(&path->shared, 1, path->cuda.stream)));
    TRY(flatten(path, baton_buffer_cuda_pointer(path->shared.buffer)));
    TRY(cuda_poll_stream(path->cuda.stream));
    TRY(BATON(baton_gl_unmap(&path->shared, 1, path->cuda.stream)));
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, path->gl_buffer);
    return images_present_with_gl(&path->images, frame, NULL);
}

static enum status download(const struct cuda_images *path, const struct block *from, void *to)
{
    const size_t bytes = extent_pixels(path->images.base.settings->size) * DISPLAY_PIXEL_BYTES;
    TRY(CU(cuMemcpyDtoHAsync, to, (CUdeviceptr)from->address, bytes, path->cuda.stream));
    return cuda_poll_stream(path->cuda.stream);
}

static enum status show_frame(struct path *base, const struct frame *frame)
{
    struct cuda_images *path = (struct cuda_images *)base;
    if (!images_have_window(base))
        return STATUS_OK;
    if (path->shared.buffer)
        return base->gl ? show_with_gl(path, frame) : show_with_vulkan(path, frame);
    TRY(flatten(path, (CUdeviceptr)path->unshared->address));
    TRY(download(path, path->unshared, path->images.staging.mapped));
    return images_present_with_vulkan(&path->images, frame, path->images.staging.handle);
}

static enum status read_last(struct path *base, struct block **pixels, size_t bytes)
{
    const struct cuda_images *path = (struct cuda_images *)base;
    TRY(block_fit_pinned(pixels, base->cuda.device, bytes));
    return download(path, path->images.frame, (*pixels)->address);
}

// Set-up and teardown -----------------------------------------------------------------------------

static void release_effects(struct cuda_images *path)
{
    cuda_stage_release(&path->cuda);
    scratch_destroy(&path->light[OUTPUT]);
    scratch_destroy(&path->light[INPUT]);
}

static enum status prepare_effects(struct cuda_images *path)
{
    struct path *base = &path->images.base;
    const struct settings *settings = base->settings;
    release_effects(path);
    plan_build(&base->plan, &settings->effects, extent_for_kernels(settings->size));
    TRY(cuda_stage_prepare(&path->cuda, &(struct settings){0}, &base->plan, base->exposure));
    TRY(scratch_create_image(&path->light[OUTPUT], settings->size, OUTPUT));
    TRY(scratch_create_image(&path->light[INPUT], settings->size, INPUT));
    path->images.effects_for = *settings;
    return STATUS_OK;
}

static void release_buffer(struct cuda_images *path)
{
    baton_buffer_destroy(&path->shared.buffer);
    if (path->gl_buffer)
        glDeleteBuffers(1, &path->gl_buffer);
    path->gl_buffer = 0;
    path->emptied_value = 0;
}

static enum status prepare_buffer(struct cuda_images *path, size_t bytes)
{
    const struct path *base = &path->images.base;
    baton_context *context = path->cuda.context;
    if (base->settings->path == PATH_COPY)
        return block_fit(&path->unshared, base->cuda.device, bytes);
    release_buffer(path);
    path->shared.flags = base->gl ? BATON_RESOURCE_DISCARD : 0;
    if (base->gl) {
        glCreateBuffers(1, &path->gl_buffer);
        glNamedBufferStorage(path->gl_buffer, (GLsizeiptr)bytes, NULL, GL_DYNAMIC_STORAGE_BIT);
        TRY(gl_check("creating the image's buffer"));
        return BATON(baton_gl_buffer_register(
            context, &(baton_gl_buffer_params){.buffer = path->gl_buffer}, &path->shared.buffer));
    }
    TRY(BATON(baton_buffer_create(
        context, &(baton_buffer_params){bytes, .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT},
        &path->shared.buffer)));
    baton_buffer_set_owner(path->shared.buffer, BATON_OWNER_CUDA);
    return STATUS_OK;
}

static enum status prepare(struct path *base)
{
    struct cuda_images *path = (struct cuda_images *)base;
    const size_t bytes = extent_pixels(base->settings->size) * DISPLAY_PIXEL_BYTES;
    TRY(cuda_stage_resume(&path->cuda));
    TRY(block_fit(&path->images.frame, base->cuda.device, bytes));
    TRY(block_fit(&path->tiles, base->cuda.device, sizeof path->images.tiles));
    if (images_need_effects(&path->images))
        TRY(prepare_effects(path));
    if (!images_have_window(base) || extent_equal(base->settings->size, path->images.window_size))
        return STATUS_OK;
    TRY(images_fit_window(&path->images));
    return prepare_buffer(path, bytes);
}

static void release(struct path *base)
{
    struct cuda_images *path = (struct cuda_images *)base;
    release_effects(path);
    images_release(&path->images);
    release_buffer(path);
    block_drop(&path->unshared);
    block_drop(&path->tiles);
}

static enum status start(struct path *base)
{
    struct cuda_images *path = (struct cuda_images *)base;
    const bool shares_with_vulkan = base->gpu && base->settings->path != PATH_COPY;
    TRY(images_find_gpu(base));
    const baton_context_params params =
        shares_with_vulkan ? interop_params_for(base->gpu)
                           : (baton_context_params){.cuda_device = base->cuda.device};
    base->cuda_stage = &path->cuda;
    TRY(cuda_stage_create(&path->cuda, &params, &base->cuda));
    TRY(CU(cuModuleLoadData, &path->module, arrays_module()));
    TRY(CU(cuModuleGetFunction, &path->compose, path->module, "compose"));
    TRY(CU(cuModuleGetFunction, &path->flatten, path->module, "flatten"));
    TRY(CU(cuModuleGetFunction, &path->to_rows, path->cuda.effects.modules[PLAN_MODULE_ROWS],
           "to_rows_of_4_bytes"));
    if (!shares_with_vulkan)
        return STATUS_OK;
    TRY(BATON(baton_semaphore_create(path->cuda.context, NULL, &path->filled)));
    return BATON(baton_semaphore_create(path->cuda.context, NULL, &path->emptied));
}

static void stop(struct path *base)
{
    struct cuda_images *path = (struct cuda_images *)base;
    baton_semaphore_destroy(&path->filled);
    baton_semaphore_destroy(&path->emptied);
    if (path->module)
        (void)IN_CONTEXT(path->cuda.context, CU(cuModuleUnload, path->module));
    cuda_stage_destroy(&path->cuda);
}

const struct path_type cuda_images_path = {
    .struct_size = sizeof(struct cuda_images),
    .has_kernels = true,
    .start = start,
    .stop = stop,
    .prepare = prepare,
    .release = release,
    .make_frame = make_frame,
    .show_frame = show_frame,
    .finish_frame = images_finish_frame,
    .read_last = read_last,
};
