#include "gl/readback.h"

#define ALPHA 3

static void destroy_buffer(struct gl_host_buffer *buffer)
{
    glDeleteBuffers(1, &buffer->handle);
    *buffer = (struct gl_host_buffer){0};
}

void gl_readback_destroy(struct gl_readback *readback)
{
    destroy_buffer(&readback->stamps);
    destroy_buffer(&readback->picture);
}

static enum status make_room(struct gl_host_buffer *buffer, size_t bytes)
{
    if (buffer->bytes >= bytes)
        return STATUS_OK;
    destroy_buffer(buffer);
    const GLbitfield access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    glCreateBuffers(1, &buffer->handle);
    glNamedBufferStorage(buffer->handle, (GLsizeiptr)bytes, NULL, access | GL_CLIENT_STORAGE_BIT);
    buffer->mapped = glMapNamedBufferRange(buffer->handle, 0, (GLsizeiptr)bytes, access);
    TRY(gl_check("creating a read-back buffer"));
    buffer->bytes = bytes;
    return STATUS_OK;
}

static void read_into(const struct gl_host_buffer *buffer, size_t offset,
                      const struct gl_image *image, struct stamp_position corner,
                      struct extent size)
{
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer->handle);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, image->framebuffer);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): with a buffer bound, the pointer is an offset.
    void *place = (void *)offset;
    glReadPixels(corner.x, corner.y, (GLsizei)size.width, (GLsizei)size.height, GL_RGBA,
                 GL_UNSIGNED_BYTE, place);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

enum status gl_readback_stamps(struct gl_readback *readback, const struct gl_image *image)
{
    TRY(make_room(&readback->stamps, (size_t)STAMP_COUNT * DISPLAY_PIXEL_BYTES));
    for (int i = 0; i < STAMP_COUNT; i++)
        read_into(&readback->stamps, (size_t)i * DISPLAY_PIXEL_BYTES, image,
                  stamp_position(image->size, i), (struct extent){1, 1});
    return STATUS_OK;
}

enum status gl_readback_picture(struct gl_readback *readback, const struct gl_image *image)
{
    TRY(make_room(&readback->picture, extent_pixels(image->size) * DISPLAY_PIXEL_BYTES));
    read_into(&readback->picture, 0, image, (struct stamp_position){0, 0}, image->size);
    return STATUS_OK;
}

void gl_readback_collect(const struct gl_readback *readback, struct frame_result *result)
{
    for (int i = 0; readback->stamps.mapped && i < STAMP_COUNT; i++)
        result->stamps[i] = readback->stamps.mapped[i * DISPLAY_PIXEL_BYTES + ALPHA];
    result->pixels = readback->picture.mapped;
}
