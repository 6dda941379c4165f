// What the host reads of a finished frame: its stamps for --verify, and all of it if it is saved.
// A shader makes the copies, so asking for them does not wait for the GPU.
#pragma once

#include "base/frame.h"
#include "gpu/gl/image.h"
#include "gpu/gl/program.h"

// A mapped buffer. It starts as zeros and grows when a frame needs more.
struct gl_host_buffer {
    GLuint handle;
    const uint8_t *mapped;
    size_t bytes;
};

struct gl_readback {
    struct gl_program copier;
    struct gl_host_buffer stamps[MAX_SLOTS], pictures[MAX_SLOTS];
};

enum status gl_readback_create(struct gl_readback *readback);
void gl_readback_destroy(struct gl_readback *readback);

enum status gl_readback_stamps(struct gl_readback *readback, uint32_t slot,
                               const struct gl_image *image);
enum status gl_readback_picture(struct gl_readback *readback, uint32_t slot,
                                const struct gl_image *image);
// In its place, for a GL_RGBA16F image. This one may wait.
enum status gl_readback_light(struct gl_readback *readback, uint32_t slot,
                              const struct gl_image *image);

// Once the frame has finished.
void gl_readback_collect(const struct gl_readback *readback, uint32_t slot,
                         struct frame_result *result);
