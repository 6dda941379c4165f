// OpenGL's share of a frame: the render, and the present. It does what vulkan_frame.h does, with
// the same shaders and timestamps, so that the two APIs compare fairly.
#pragma once

#include "gpu/gl/headless.h"
#include "gpu/gl/timer.h"
#include "stages/graphics.h"

// As shaders/readback.comp takes it.
struct readback_part {
    struct stamp_position origin;
    struct extent size;
    int32_t first_pixel;
};

// gl_graphics.c sets it up.
struct gl_graphics {
    struct graphics base;
    struct headless_gl headless; // When headless.
    bool has_context;
    GLuint geometry; // The path's buffer, while it has one.
    struct gl_timer timer;
    const struct gl_image *last_input; // For read_last.
    GLsync finished[MAX_SLOTS];

    // With --verify.
    struct shader readback;
    GLuint stamp_buffer;
    const uint8_t *stamps[MAX_SLOTS]; // As RGBA8, in that buffer.
};

// Draws the scene into a slot's images, all but the output.
enum status gl_frame_render(struct gl_graphics *gl, const struct frame *frame,
                            const struct gl_image *images);

// Shows `image`, which is GL_RGBA8.
enum status gl_frame_present(struct gl_graphics *gl, const struct frame *frame,
                             const struct gl_image *image);

// Waits for a frame that was presented.
enum status gl_frame_finish(struct gl_graphics *gl, const struct frame *frame,
                            struct frame_result *result);
