// OpenGL's share of a frame: the render, and the present. It does what vulkan/frame_queue.h does,
// with the same shaders and timestamps, so that the two APIs compare fairly.
#pragma once

#include "gpu/gl/readback.h"
#include "gpu/gl/timer.h"
#include "gpu/window/window.h"
#include "stages/render/gl_overlay_pass.h"
#include "stages/render/gl_renderer.h"

struct gl_queue_params {
    struct gl_renderer *renderer;
    struct window *window; // NULL when headless.
    bool timed;
    bool verify;
};

struct gl_queue {
    struct gl_queue_params params;
    bool vsync;
    struct gl_timer timer;
    struct gl_overlay_pass overlay;
    struct gl_readback readback;
    // Headless, a frame is copied to this image, so that it costs what a window's frame would.
    struct gl_image screen;
    struct gl_program copier;
    struct gl_queue_slot {
        const struct gl_image *input;
        GLsync finished;
        double overlay_cpu_us;
    } slots[MAX_SLOTS];
};

enum status gl_queue_create(struct gl_queue *queue, const struct gl_queue_params *params);
void gl_queue_destroy(struct gl_queue *queue);

// Before the first frame, and for a change. No frame may be in flight.
enum status gl_queue_prepare(struct gl_queue *queue, struct extent size, bool vsync);

// Draws the scene into a slot's input, and any auxiliary images that follow it.
enum status gl_queue_render(struct gl_queue *queue, const struct frame *frame,
                            const struct gl_image *inputs);

// Shows `image`, which is GL_RGBA8.
enum status gl_queue_present(struct gl_queue *queue, const struct frame *frame,
                             const struct gl_image *image);

// Waits for a frame that was presented.
enum status gl_queue_finish(struct gl_queue *queue, const struct frame *frame,
                            struct frame_result *result);
