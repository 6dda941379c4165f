// Draws a frame with either API. A renderer is a list of sources: the scene's, and any that add to
// what it drew.
#pragma once

#include "base/settings.h"
#include "gpu/gl/image.h"
#include "gpu/gl/program.h"
#include "gpu/vulkan/pipeline.h"
#include "gpu/vulkan/resources.h"

// A slot's images, by number. Vulkan's are in USE_STORAGE, and a source leaves them so.
// With OpenGL, the caller checks for errors.
struct render_target {
    VkCommandBuffer commands;
    const struct gpu_image *vulkan;
    const struct gl_image *gl;
    // Where the frame's geometry is, on a path that shares buffers.
    VkBuffer vulkan_geometry;
    GLuint gl_geometry;
};

// The first member of each source's own struct.
struct source {
    const struct source_type *type;
    const struct gpu *gpu;           // NULL with OpenGL.
    const struct settings *settings; // The engine's own, so they follow each change.
    // Its compute shader, in whichever API. The renderer destroys it.
    struct pipeline pipeline;
    struct gl_program program;
};

struct source_type {
    size_t struct_size;
    // Gets a zeroed struct with the first three filled in. It may be NULL.
    enum status (*start)(struct source *source);
    void (*draw)(struct source *source, const struct frame *frame, struct render_target target);
    // These may be NULL. Stop is due even if start fails.
    void (*stop)(struct source *source);
    enum status (*resize)(struct source *source, struct extent size);
};

extern const struct source_type vulkan_showcase, gl_showcase, vulkan_geometry, gl_geometry;
// For either API.
extern const struct source_type picture_source, open_sky_source, stamp_source,
    synthetic_load_source;

// For a source that is one compute shader. Its binding 0 is the frame's input, and with
// `has_picture`, binding 1 is what the dispatch is given.
enum status source_load(struct source *source, struct spirv spirv, struct glsl glsl,
                        uint32_t constant_bytes, bool has_picture);
void source_dispatch(const struct source *source, struct render_target target,
                     const void *constants, struct extent size, struct binding picture);

// Zeroed, it is empty.
struct renderer {
    struct source *sources[4];
    int source_count;
};

// With no `gpu`, it draws with OpenGL. Destroying is due even if it fails.
enum status renderer_create(struct renderer *renderer, const struct gpu *gpu,
                            const struct settings *settings, bool stamps);
void renderer_destroy(struct renderer *renderer);

// Whether a renderer that was created for one of these can draw the other.
bool renderer_suits_both(const struct settings *a, const struct settings *b);

// Before the first frame, and for a new size. No frame may be in flight.
enum status renderer_resize(struct renderer *renderer, struct extent size);

void renderer_draw(const struct renderer *renderer, const struct frame *frame,
                   struct render_target target);
