// OpenGL interop, by copying. Every map gives another array, which a real driver may do and seldom
// does.
#include <epoxy/gl.h>

#include "stand_in/cuda/cuda_half.h"
#include "stand_in/kernels.h"

// A buffer is an array of one row.
struct registration {
    struct object object;
    GLuint texture, buffer;
    size_t width, height, pixel_bytes;
    unsigned map_flags;

    bool is_mapped;
    struct array *array; // The latest map's.
    struct range *range;
    struct history unmapped_after;
};

// It fails as NVIDIA's does on a context that is not its own.
static CUresult get_devices(unsigned *count, CUdevice *devices)
{
    *count = 1;
    *devices = 0;
    return setting("REFUSES_GL") ? CUDA_ERROR_OPERATING_SYSTEM : CUDA_SUCCESS;
}

static size_t level_parameter(GLuint texture, GLenum name)
{
    GLint value = 0;
    glGetTextureLevelParameteriv(texture, 0, name, &value);
    return (size_t)value;
}

static CUresult register_image(CUgraphicsResource *out, GLuint texture, GLenum target,
                               unsigned flags)
{
    DEMAND(target == GL_TEXTURE_2D && flags & CU_GRAPHICS_REGISTER_FLAGS_SURFACE_LDST,
           "it takes 2D textures, with SURFACE_LDST");
    const size_t format =
        glIsTexture(texture) ? level_parameter(texture, GL_TEXTURE_INTERNAL_FORMAT) : 0;
    if (format != GL_RGBA8 && format != GL_RGBA16F)
        return CUDA_ERROR_INVALID_VALUE;
    struct registration *registration = OBJECT_NEW(registration, current_primary_context());
    registration->texture = texture;
    registration->width = level_parameter(texture, GL_TEXTURE_WIDTH);
    registration->height = level_parameter(texture, GL_TEXTURE_HEIGHT);
    registration->pixel_bytes = format == GL_RGBA8 ? 4 : 8;
    *out = handle_of(registration);
    return CUDA_SUCCESS;
}

static CUresult register_buffer(CUgraphicsResource *out, GLuint buffer)
{
    if (!glIsBuffer(buffer))
        return CUDA_ERROR_INVALID_VALUE;
    GLint bytes = 0;
    glGetNamedBufferParameteriv(buffer, GL_BUFFER_SIZE, &bytes);
    struct registration *registration = OBJECT_NEW(registration, current_primary_context());
    registration->buffer = buffer;
    registration->width = (size_t)bytes;
    registration->height = registration->pixel_bytes = 1;
    *out = handle_of(registration);
    return CUDA_SUCCESS;
}

static void forget_memory(struct registration *registration)
{
    if (registration->range)
        object_free(registration->range);
    if (registration->array)
        array_free(registration->array);
    registration->range = NULL;
    registration->array = NULL;
}

static CUresult unregister(CUgraphicsResource resource)
{
    struct registration *registration = OBJECT(registration, resource);
    current_context();
    DEMAND(!registration->is_mapped, "it is still mapped");
    DEMAND(glIsTexture(registration->texture) || glIsBuffer(registration->buffer),
           "the OpenGL object was deleted first");
    forget_memory(registration);
    object_free(registration);
    return CUDA_SUCCESS;
}

static CUresult set_map_flags(CUgraphicsResource resource, unsigned flags)
{
    struct registration *registration = OBJECT(registration, resource);
    DEMAND(!registration->is_mapped, "it is mapped");
    registration->map_flags = flags;
    return CUDA_SUCCESS;
}

static GLenum channel_type(const struct registration *registration)
{
    return registration->pixel_bytes == 4 ? GL_UNSIGNED_BYTE : GL_HALF_FLOAT;
}

static CUresult map(unsigned count, const CUgraphicsResource *resources, CUstream stream)
{
    struct agent *agent = &OBJECT(stream, stream)->agent;
    for (unsigned i = 0; i < count; i++) {
        struct registration *each = OBJECT(registration, resources[i]);
        DEMAND(!each->is_mapped, "it is mapped already");
        forget_memory(each);
        each->is_mapped = true;
        each->array = array_new(each, each->width, each->height, each->pixel_bytes);
        agent_follow(agent, &each->unmapped_after);
        char *bytes = array_touch(each->array, agent); // No other stream is covered.
        if (each->buffer) {
            each->range = range_new(each, bytes, each->width);
            each->range->usage = each->array->usage;
            glGetNamedBufferSubData(each->buffer, 0, (GLsizeiptr)each->width, bytes);
        } else if (each->map_flags != CU_GRAPHICS_MAP_RESOURCE_FLAGS_WRITE_DISCARD) {
            glGetTextureImage(each->texture, 0, GL_RGBA, channel_type(each),
                              (GLsizei)(each->array->row_bytes * each->height), bytes);
        }
    }
    return CUDA_SUCCESS;
}

static struct registration *mapped(CUgraphicsResource resource)
{
    struct registration *registration = OBJECT(registration, resource);
    DEMAND(registration->is_mapped, "it is not mapped");
    return registration;
}

static CUresult get_array(CUarray *out, CUgraphicsResource resource)
{
    *out = handle_of(mapped(resource)->array);
    return CUDA_SUCCESS;
}

static CUresult get_pointer(CUdeviceptr *out, size_t *bytes, CUgraphicsResource resource)
{
    *out = mapped(resource)->range->object.handle;
    *bytes = mapped(resource)->width;
    return CUDA_SUCCESS;
}

// A driver may block the host here. With no stream, the contents are lost.
static CUresult unmap(unsigned count, const CUgraphicsResource *resources, CUstream stream)
{
    struct agent *agent = stream ? &OBJECT(stream, stream)->agent : NULL;
    if (agent && agent->history.is_stuck) {
        if (kernel_has_faulted())
            return CUDA_ERROR_ILLEGAL_ADDRESS;
        hang();
    }
    for (unsigned i = 0; i < count; i++) {
        struct registration *each = mapped(resources[i]);
        each->is_mapped = false;
        if (!agent)
            continue;
        const char *bytes = array_touch(each->array, agent);
        each->unmapped_after = agent->history;
        if (each->buffer)
            glNamedBufferSubData(each->buffer, 0, (GLsizeiptr)each->width, bytes);
        else
            glTextureSubImage2D(each->texture, 0, 0, 0, (GLsizei)each->width, (GLsizei)each->height,
                                GL_RGBA, channel_type(each), bytes);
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
