// The stamps of finished frames, for --verify. A shader copies them, so asking for them does not
// wait for the GPU.
#pragma once

#include "base/frame.h"
#include "gpu/gl/image.h"
#include "gpu/gl/program.h"

struct gl_readback {
    struct gl_program copier;
    GLuint buffer;
    const uint8_t *stamps[MAX_SLOTS]; // As RGBA8, in the buffer.
};

enum status gl_readback_create(struct gl_readback *readback);
void gl_readback_destroy(struct gl_readback *readback);

void gl_readback_stamps(const struct gl_readback *readback, uint32_t slot,
                        const struct gl_image *image);
