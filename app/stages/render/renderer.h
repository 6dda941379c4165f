// Draws a frame with either API. A renderer is a list of sources: the scene's, and any that add to
// what it drew.
#pragma once

#include "base/settings.h"
#include "gpu/draw/shader.h"

// A slot's images, by number. Vulkan's are in USE_STORAGE, and a source leaves them so.
// With OpenGL, the caller checks for errors.
struct render_target {
    VkCommandBuffer commands;
    const struct gpu_image *vulkan;
    const struct gl_image *gl;
    struct resource geometry; // The frame's, on a path that shares buffers.
};

static inline struct resource target_image(struct render_target target, uint32_t image)
{
    return target.commands ? (struct resource){.image = target.vulkan[image]}
                           : (struct resource){.gl_image = target.gl[image]};
}

// The first member of each source's own struct.
struct source {
    const struct source_type *type;
    const struct gpu *gpu;           // NULL with OpenGL.
    const struct settings *settings; // The engine's own, so they follow each change.
    // Each source numbers its own shaders and resources, and the renderer destroys them.
    struct shader shaders[4];
    struct resource resources[8];
    GLuint vertex_array;
};

struct source_type {
    size_t struct_size;
    // `start` may be NULL. It gets a zeroed struct with `type`, `gpu` and `settings` filled in.
    enum status (*start)(struct source *source);
    void (*draw)(struct source *source, const struct frame *frame, struct render_target target);
    enum status (*resize)(struct source *source, struct extent size); // It may be NULL.
};

extern const struct source_type showcase_source, geometry_source, picture_source, open_sky_source,
    stamp_source, synthetic_load_source;

// For a source that is one compute shader, which adds to what another drew in the frame's input.
enum status source_load(struct source *source, struct shader_code code, uint32_t constant_bytes);
void source_dispatch(const struct source *source, struct render_target target,
                     const void *constants, struct extent size);

// A zeroed renderer is empty.
struct renderer {
    struct source *sources[4];
    int source_count;
};

// With no `gpu`, the renderer draws with OpenGL. Call renderer_destroy even if this fails.
enum status renderer_create(struct renderer *renderer, const struct gpu *gpu,
                            const struct settings *settings, bool stamps);
void renderer_destroy(struct renderer *renderer);

// Whether a renderer that was created for settings `a` can also draw `b`, and the reverse.
bool renderer_suits_both(const struct settings *a, const struct settings *b);

// Call this before the first frame, and for each new size. No frame may be in flight.
enum status renderer_resize(struct renderer *renderer, struct extent size);

void renderer_draw(const struct renderer *renderer, const struct frame *frame,
                   struct render_target target);
