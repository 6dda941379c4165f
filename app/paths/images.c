#include "paths/images.h"

enum status images_find_gpu(struct path *base)
{
    const enum path_id id = base->settings->path;
    const int named = cuda_index_in(base->setup->device);
    const uint8_t *uuid = base->gpu ? base->gpu->adapter.ids.deviceUUID : NULL;
    base->cuda.device = named > 0 ? named : 0;
    if (id == PATH_INLINE && base->gpu)
        TRY(gpu_require_kernels(base->gpu));
#if BATON_WITH_CUDA
    if (id == PATH_GL)
        return gl_path_find_device(&base->cuda.device);
    if (id == PATH_COPY && uuid)
        base->cuda.device = cuda_index_nearest(uuid, base->setup->device);
#endif
    return id == PATH_CPU ? STATUS_OK
                          : cuda_find(id == PATH_COPY ? NULL : uuid, &base->cuda.device);
}

bool images_need_effects(const struct images_path *path)
{
    const struct settings *now = path->base.settings, *then = &path->effects_for;
    return now->source == SOURCE_LIGHT &&
           !(extent_equal(now->size, then->size) && effects_equal(&now->effects, &then->effects) &&
             now->effects.has_transparency == then->effects.has_transparency);
}

static void release_window(struct images_path *path)
{
    if (path->base.gl) {
        gl_image_destroy(&path->gl);
    } else if (path->base.gpu) {
        gpu_drain(path->base.gpu);
        gpu_image_destroy(path->base.gpu, &path->vulkan);
        gpu_buffer_destroy(path->base.gpu, &path->staging);
    }
    path->window_size = (struct extent){0};
}

enum status images_fit_window(struct images_path *path)
{
    const struct path *base = &path->base;
    const struct extent size = base->settings->size;
    if (!images_have_window(base) || extent_equal(size, path->window_size))
        return STATUS_OK;
    release_window(path);
    if (base->gl) {
        TRY(gl_image_create(&path->gl, size, GL_RGBA8));
    } else {
        TRY(gpu_frame_image_create(base->gpu, size, OUTPUT, &path->vulkan));
        TRY(gpu_host_buffer_create(base->gpu, extent_pixels(size) * DISPLAY_PIXEL_BYTES,
                                   &path->staging));
    }
    path->window_size = size;
    return STATUS_OK;
}

void images_release(struct images_path *path)
{
    release_window(path);
    block_drop(&path->frame);
    path->effects_for = (struct settings){0};
}

void images_lay_out(struct images_path *path, const struct frame *frame, const struct tile *tiles)
{
    const struct image_set *set = frame->shown;
    path->layout = (struct compose_params){tiles,
                                           images_grid(set, frame->size),
                                           set->is_light,
                                           path->frame->address,
                                           {.size = extent_for_kernels(frame->size)}};
    for (int i = 0; i < set->count; i++)
        path->tiles[i] = image_tile(&set->images[i], &path->layout.grid, &frame->look);
}

enum status images_present_with_vulkan(struct images_path *path, const struct frame *frame,
                                       VkBuffer pixels)
{
    VkCommandBuffer commands;
    TRY(vulkan_frame_begin_present(path->base.vulkan, frame, &commands));
    if (pixels)
        record_upload(commands, pixels, path->vulkan.handle, frame->size, USE_STORAGE);
    return vulkan_frame_submit_present(path->base.vulkan, frame, &path->vulkan, NULL);
}

enum status images_present_with_gl(struct images_path *path, const struct frame *frame,
                                   const void *pixels)
{
    glTextureSubImage2D(path->gl.texture, 0, 0, 0, (GLsizei)frame->size.width,
                        (GLsizei)frame->size.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    return gl_frame_present(path->base.gl, frame, &path->gl);
}

// The host times the composing as it waits, so the time includes any wait for the GPU's turn.
enum status images_finish_frame(struct path *base, const struct frame *frame,
                                struct frame_result *result)
{
    const struct interval composed = ((struct images_path *)base)->composed;
    result->timeline.present = (struct interval){composed.end, composed.end};
    if (images_have_window(base))
        TRY(base->gl ? gl_frame_finish(base->gl, frame, result)
                     : vulkan_frame_finish(base->vulkan, frame, result));
    result->timeline.post = composed;
    result->times.post = composed.end - composed.start;
    return STATUS_OK;
}
