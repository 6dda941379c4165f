// OpenGL interop, by copying. Every map gives another array, which a real driver may do and seldom
// does. With $STAND_IN_REFUSES_GL it fails as NVIDIA's does on a context that is not its own.
#include <stdlib.h>

#include <epoxy/gl.h>

#include "stand_in.h"

static CUresult get_devices(unsigned *count, CUdevice *devices)
{
    *count = 1;
    *devices = 0;
    return getenv("STAND_IN_REFUSES_GL") ? CUDA_ERROR_OPERATING_SYSTEM : CUDA_SUCCESS;
}

static size_t level_parameter(GLuint texture, GLenum name)
{
    GLint value = 0;
    glGetTextureLevelParameteriv(texture, 0, name, &value);
    return (size_t)value;
}

static CUresult register_image(void **out, GLuint texture, GLenum target, unsigned flags)
{
    DEMAND(target == GL_TEXTURE_2D && flags & CU_GRAPHICS_REGISTER_FLAGS_SURFACE_LDST);
    const size_t format =
        glIsTexture(texture) ? level_parameter(texture, GL_TEXTURE_INTERNAL_FORMAT) : 0;
    if (format != GL_RGBA8 && format != GL_RGBA16F)
        return CUDA_ERROR_INVALID_VALUE;
    struct object *registration = object_new(KIND_REGISTRATION);
    registration->texture = texture;
    registration->width = level_parameter(texture, GL_TEXTURE_WIDTH);
    registration->height = level_parameter(texture, GL_TEXTURE_HEIGHT);
    registration->pixel_bytes = format == GL_RGBA8 ? 4 : 8;
    *out = registration;
    return CUDA_SUCCESS;
}

// As an array of one row.
static CUresult register_buffer(void **out, GLuint buffer)
{
    GLint bytes = 0;
    glGetNamedBufferParameteriv(buffer, GL_BUFFER_SIZE, &bytes);
    struct object *registration = object_new(KIND_REGISTRATION);
    registration->buffer = buffer;
    registration->width = (size_t)bytes;
    registration->height = registration->pixel_bytes = 1;
    *out = registration;
    return CUDA_SUCCESS;
}

// An unmapped array is kept here until the next map has its own, so that the two differ in address.
static void forget_old_array(struct object *registration)
{
    if (registration->old_array)
        object_free(registration->old_array);
    registration->old_array = NULL;
}

static CUresult unregister(void *resource)
{
    struct object *registration = object_at(resource, KIND_REGISTRATION);
    DEMAND(!registration->array &&
           (glIsTexture(registration->texture) || glIsBuffer(registration->buffer)));
    forget_old_array(registration);
    object_free(registration);
    return CUDA_SUCCESS;
}

static CUresult set_map_flags(void *resource, unsigned flags)
{
    struct object *registration = object_at(resource, KIND_REGISTRATION);
    DEMAND(!registration->array);
    registration->map_flags = flags;
    return CUDA_SUCCESS;
}

static GLenum channel_type(const struct object *registration)
{
    return registration->pixel_bytes == 4 ? GL_UNSIGNED_BYTE : GL_HALF_FLOAT;
}

static CUresult map(unsigned count, void **resources)
{
    for (unsigned i = 0; i < count; i++) {
        struct object *registration = object_at(resources[i], KIND_REGISTRATION);
        DEMAND(!registration->array);
        const struct object *array =
            array_new(registration->width, registration->height, registration->pixel_bytes);
        forget_old_array(registration);
        registration->array = array->serial;
        if (registration->buffer)
            glGetNamedBufferSubData(registration->buffer, 0, (GLsizeiptr)array->width,
                                    array->bytes);
        else if (registration->map_flags != CU_GRAPHICS_MAP_RESOURCE_FLAGS_WRITE_DISCARD)
            glGetTextureImage(registration->texture, 0, GL_RGBA, channel_type(registration),
                              (GLsizei)(array->width * array->height * array->pixel_bytes),
                              array->bytes);
    }
    return CUDA_SUCCESS;
}

static CUresult get_array(void **out, void *resource)
{
    *out = object_numbered(object_at(resource, KIND_REGISTRATION)->array, KIND_ARRAY);
    return CUDA_SUCCESS;
}

static CUresult get_pointer(CUdeviceptr *out, size_t *bytes, void *resource)
{
    const struct object *registration = object_at(resource, KIND_REGISTRATION);
    DEMAND(registration->buffer && registration->array);
    *out = registration->array;
    *bytes = registration->width;
    return CUDA_SUCCESS;
}

static CUresult unmap(unsigned count, void **resources)
{
    for (unsigned i = 0; i < count; i++) {
        struct object *registration = object_at(resources[i], KIND_REGISTRATION);
        struct object *array = object_numbered(registration->array, KIND_ARRAY);
        if (registration->buffer)
            glNamedBufferSubData(registration->buffer, 0, (GLsizeiptr)array->width, array->bytes);
        else
            glTextureSubImage2D(registration->texture, 0, 0, 0, (GLsizei)array->width,
                                (GLsizei)array->height, GL_RGBA, channel_type(registration),
                                array->bytes);
        registration->array = 0;
        registration->old_array = array;
    }
    return CUDA_SUCCESS;
}

const struct entry gl_entries[] = {
    ENTRY("cuGLGetDevices", get_devices),
    ENTRY("cuGraphicsGLRegisterImage", register_image),
    ENTRY("cuGraphicsGLRegisterBuffer", register_buffer),
    ENTRY("cuGraphicsResourceGetMappedPointer", get_pointer),
    ENTRY("cuGraphicsUnregisterResource", unregister),
    ENTRY("cuGraphicsResourceSetMapFlags", set_map_flags),
    ENTRY("cuGraphicsMapResources", map),
    ENTRY("cuGraphicsSubResourceGetMappedArray", get_array),
    ENTRY("cuGraphicsUnmapResources", unmap),
    {0},
};
