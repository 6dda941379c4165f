#include "gpu/gl/readback.h"

#include "readback.glsl.h"

// As shaders/readback.comp takes it.
struct part {
    struct stamp_position origin;
    struct extent size;
    int32_t first_pixel;
};

enum status gl_readback_create(struct gl_readback *readback)
{
    return gl_program_create_compute(&readback->copier, GLSL(readback_glsl), sizeof(struct part));
}

static void destroy_buffer(struct gl_host_buffer *buffer)
{
    glDeleteBuffers(1, &buffer->handle);
    *buffer = (struct gl_host_buffer){0};
}

void gl_readback_destroy(struct gl_readback *readback)
{
    for (int i = 0; i < MAX_SLOTS; i++) {
        destroy_buffer(&readback->stamps[i]);
        destroy_buffer(&readback->pictures[i]);
    }
    gl_program_destroy(&readback->copier);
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

static void copy(const struct gl_readback *readback, const struct gl_image *image, struct part part,
                 const struct gl_host_buffer *target)
{
    gl_image_bind(image, 0, GL_READ_ONLY);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, target->handle);
    gl_program_bind(&readback->copier, &part);
    gl_dispatch_pixels(part.size);
}

enum status gl_readback_stamps(struct gl_readback *readback, uint32_t slot,
                               const struct gl_image *image)
{
    TRY(make_room(&readback->stamps[slot], (size_t)STAMP_COUNT * DISPLAY_PIXEL_BYTES));
    for (int i = 0; i < STAMP_COUNT; i++)
        copy(readback, image, (struct part){stamp_position(image->size, i), {1, 1}, i},
             &readback->stamps[slot]);
    return STATUS_OK;
}

enum status gl_readback_picture(struct gl_readback *readback, uint32_t slot,
                                const struct gl_image *image)
{
    TRY(make_room(&readback->pictures[slot], extent_pixels(image->size) * DISPLAY_PIXEL_BYTES));
    copy(readback, image, (struct part){.size = image->size}, &readback->pictures[slot]);
    return STATUS_OK;
}

enum status gl_readback_light(struct gl_readback *readback, uint32_t slot,
                              const struct gl_image *image)
{
    const size_t bytes = extent_pixels(image->size) * LINEAR_PIXEL_BYTES;
    if (bytes > INT32_MAX)
        return FAIL(STATUS_UNAVAILABLE, "OpenGL cannot read back 2 GB at once");
    TRY(make_room(&readback->pictures[slot], bytes));
    glBindBuffer(GL_PIXEL_PACK_BUFFER, readback->pictures[slot].handle);
    glGetTextureImage(image->texture, 0, GL_RGBA, GL_HALF_FLOAT, (GLsizei)bytes, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    return STATUS_OK;
}

void gl_readback_collect(const struct gl_readback *readback, uint32_t slot,
                         struct frame_result *result)
{
    frame_result_set_stamps(result, readback->stamps[slot].mapped);
    result->pixels = readback->pictures[slot].mapped;
}
