#include "gpu/gl/image.h"

enum status gl_image_create_with(struct gl_image *image, struct extent size, GLenum format,
                                 uint32_t samples, GLuint memory)
{
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    TRY(extent_check_gpu_limit(size, (uint32_t)limit));
    const GLsizei width = (GLsizei)size.width;
    const GLsizei height = (GLsizei)size.height;
    image->size = size;
    image->format = format;
    glCreateTextures(samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D, 1, &image->texture);
    if (memory)
        glTextureStorageMem2DEXT(image->texture, 1, format, width, height, memory, 0);
    else if (samples > 1)
        glTextureStorage2DMultisample(image->texture, (GLsizei)samples, format, width, height,
                                      GL_TRUE);
    else
        glTextureStorage2D(image->texture, 1, format, width, height);

    const bool is_depth = format == GL_DEPTH_COMPONENT32F;
    if (samples <= 1) {
        // An integer texture with any other filter is incomplete, even for texelFetch.
        const GLint filter = format == GL_R32UI || is_depth ? GL_NEAREST : GL_LINEAR;
        glTextureParameteri(image->texture, GL_TEXTURE_MIN_FILTER, filter);
        glTextureParameteri(image->texture, GL_TEXTURE_MAG_FILTER, filter);
        glTextureParameteri(image->texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTextureParameteri(image->texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    if (!is_depth) {
        glCreateFramebuffers(1, &image->framebuffer);
        glNamedFramebufferTexture(image->framebuffer, GL_COLOR_ATTACHMENT0, image->texture, 0);
    }
    return gl_check(memory ? "importing an image" : "creating an image");
}

enum status gl_image_create(struct gl_image *image, struct extent size, GLenum format)
{
    return gl_image_create_with(image, size, format, 1, 0);
}

void gl_image_destroy(struct gl_image *image)
{
    glDeleteFramebuffers(1, &image->framebuffer);
    glDeleteTextures(1, &image->texture);
    // Without glFinish, NVIDIA's pool of texture memory grows now and then, and never shrinks.
    if (image->texture)
        glFinish();
    *image = (struct gl_image){0};
}

void gl_image_bind(const struct gl_image *image, GLuint binding, GLenum access)
{
    glBindImageTexture(binding, image->texture, 0, GL_FALSE, 0, access, image->format);
}

void gl_image_blit_to_window(const struct gl_image *image, struct extent size)
{
    const struct extent from = image->size;
    // Mesa notices that the window was resized only when the viewport is set.
    glViewport(0, 0, (GLsizei)size.width, (GLsizei)size.height);
    // A window's row 0 is the bottom, so the blit turns the picture over.
    glBlitNamedFramebuffer(image->framebuffer, 0, 0, 0, (GLint)from.width, (GLint)from.height, 0,
                           (GLint)size.height, (GLint)size.width, 0, GL_COLOR_BUFFER_BIT,
                           GL_NEAREST);
}
