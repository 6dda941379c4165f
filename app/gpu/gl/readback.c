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
    const GLsizeiptr each = (GLsizeiptr)STAMP_COUNT * DISPLAY_PIXEL_BYTES;
    const GLbitfield access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    glCreateBuffers(1, &readback->buffer);
    glNamedBufferStorage(readback->buffer, MAX_SLOTS * each, NULL, access | GL_CLIENT_STORAGE_BIT);
    const uint8_t *mapped = glMapNamedBufferRange(readback->buffer, 0, MAX_SLOTS * each, access);
    TRY(gl_check("creating a read-back buffer"));
    for (int slot = 0; slot < MAX_SLOTS; slot++)
        readback->stamps[slot] = mapped + slot * each;
    return gl_program_create_compute(&readback->copier, GLSL(readback_glsl), sizeof(struct part));
}

void gl_readback_destroy(struct gl_readback *readback)
{
    glDeleteBuffers(1, &readback->buffer);
    gl_program_destroy(&readback->copier);
}

void gl_readback_stamps(const struct gl_readback *readback, uint32_t slot,
                        const struct gl_image *image)
{
    gl_image_bind(image, 0, GL_READ_ONLY);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, readback->buffer);
    for (int i = 0; i < STAMP_COUNT; i++) {
        const struct part part = {
            stamp_position(image->size, i), {1, 1}, (int)slot * STAMP_COUNT + i};
        gl_program_bind(&readback->copier, &part);
        gl_dispatch_pixels(part.size);
    }
}
