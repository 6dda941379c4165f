// What the host reads of a finished frame: its stamps for --verify, and all of it if it is saved.
// The copies go to mapped buffers, so asking for them does not wait for the GPU.
#pragma once

#include "core/frame.h"
#include "gl/image.h"

// One slot's. It starts as zeros and grows when a frame needs more.
struct gl_readback {
    struct gl_host_buffer {
        GLuint handle;
        const uint8_t *mapped;
        size_t bytes;
    } stamps, picture;
};

void gl_readback_destroy(struct gl_readback *readback);

enum status gl_readback_stamps(struct gl_readback *readback, const struct gl_image *image);
enum status gl_readback_picture(struct gl_readback *readback, const struct gl_image *image);

// Once the frame has finished.
void gl_readback_collect(const struct gl_readback *readback, struct frame_result *result);
