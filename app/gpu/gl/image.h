// A texture, and a framebuffer to blit it from. Row 0 is the top, as in Vulkan and CUDA.
#pragma once

#include "base/extent.h"
#include "gpu/gl/context.h"

struct gl_image {
    GLuint texture, framebuffer;
    GLenum format;
    struct extent size;
};

enum status gl_image_create(struct gl_image *image, struct extent size, GLenum format);
// Like gl_image_create, with `samples` a pixel, or on another API's `memory` if that is not 0.
enum status gl_image_create_with(struct gl_image *image, struct extent size, GLenum format,
                                 uint32_t samples, GLuint memory);
void gl_image_destroy(struct gl_image *image);

// Binds the image as a shader's image2D.
void gl_image_bind(const struct gl_image *image, GLuint binding, GLenum access);

// Fills the back buffer of a window that is `size` pixels large.
void gl_image_blit_to_window(const struct gl_image *image, struct extent size);
