// OpenGL interop, by copying. Every map gives another array, which a real driver may do and seldom
// does.
#include <epoxy/gl.h>

#include "stand_in/cuda/cuda_half.h"
#include "stand_in/kernels.h"

// A buffer is an array of one row.
struct registration {
    struct object object;
    GLuint texture, buffer; // A renderbuffer counts as a texture.
    GLenum target;
    GLenum unsized; // Its format, if that is GL_RED, GL_RG or GL_RGBA.
    size_t width, height, layers, pixel_bytes;
    CUarray_format format;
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

static GLint ask(GLuint name, GLenum target, GLenum of_texture, GLenum of_renderbuffer)
{
    GLint value = 0;
    if (target == GL_RENDERBUFFER)
        glGetNamedRenderbufferParameteriv(name, of_renderbuffer, &value);
    else
        glGetTextureLevelParameteriv(name, 0, of_texture, &value);
    return value;
}

static GLint ask_format(GLint format, GLenum question)
{
    GLint value = 0;
    glGetInternalformativ(GL_TEXTURE_2D, (GLenum)format, question, 1, &value);
    return value;
}

// False unless it has one, two or four channels of a kind that CUDA has.
static bool describe_format(GLint format, struct registration *out)
{
    static const CUarray_format kinds[][3] = {
        {CU_AD_FORMAT_UNSIGNED_INT8, CU_AD_FORMAT_SIGNED_INT8},
        {CU_AD_FORMAT_UNSIGNED_INT16, CU_AD_FORMAT_SIGNED_INT16, CU_AD_FORMAT_HALF},
        {CU_AD_FORMAT_UNSIGNED_INT32, CU_AD_FORMAT_SIGNED_INT32, CU_AD_FORMAT_FLOAT},
    };
    const GLint bits = ask_format(format, GL_INTERNALFORMAT_RED_SIZE);
    const GLint type = ask_format(format, GL_INTERNALFORMAT_RED_TYPE);
    const int channels = 1 + (ask_format(format, GL_INTERNALFORMAT_GREEN_SIZE) > 0) +
                         (ask_format(format, GL_INTERNALFORMAT_BLUE_SIZE) > 0) +
                         (ask_format(format, GL_INTERNALFORMAT_ALPHA_SIZE) > 0);
    if ((bits != 8 && bits != 16 && bits != 32) || channels == 3 || type == GL_SIGNED_NORMALIZED)
        return false;
    out->unsized = format == GL_RED || format == GL_RG || format == GL_RGBA ? (GLenum)format : 0;
    out->pixel_bytes = (size_t)(channels * bits / 8);
    out->format = kinds[bits / 16][type == GL_FLOAT ? 2 : type == GL_INT];
    return true;
}

static bool exists(GLuint name, GLenum target)
{
    GLint own = (GLint)target;
    GLint profile = 0;
    if (target == GL_RENDERBUFFER)
        return glIsRenderbuffer(name);
    glGetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
    if (glIsTexture(name) && profile == GL_CONTEXT_CORE_PROFILE_BIT) // Mesa tells no other.
        glGetTextureParameteriv(name, GL_TEXTURE_TARGET, &own);
    return glIsTexture(name) && (GLenum)own == target;
}

static CUresult register_image(CUgraphicsResource *out, GLuint name, GLenum target, unsigned flags)
{
    DEMAND(flags & CU_GRAPHICS_REGISTER_FLAGS_SURFACE_LDST, "it needs SURFACE_LDST");
    DEMAND(target != GL_TEXTURE_CUBE_MAP, "the stand-in has no cube maps");
    struct registration made = {.texture = name, .target = target, .layers = 1};
    if (!exists(name, target) ||
        !describe_format(
            ask(name, target, GL_TEXTURE_INTERNAL_FORMAT, GL_RENDERBUFFER_INTERNAL_FORMAT), &made))
        return CUDA_ERROR_INVALID_VALUE;
    made.width = (size_t)ask(name, target, GL_TEXTURE_WIDTH, GL_RENDERBUFFER_WIDTH);
    made.height = (size_t)ask(name, target, GL_TEXTURE_HEIGHT, GL_RENDERBUFFER_HEIGHT);
    if (target != GL_RENDERBUFFER)
        made.layers = (size_t)ask(name, target, GL_TEXTURE_DEPTH, 0);

    struct registration *registration = OBJECT_NEW(registration, current_primary_context());
    made.object = registration->object;
    *registration = made;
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
    registration->height = registration->layers = registration->pixel_bytes = 1;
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
    DEMAND(registration->buffer ? glIsBuffer(registration->buffer)
                                : exists(registration->texture, registration->target),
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

// Through a texture of integers, so that no bit changes, whatever the target and the format.
// OpenGL does not copy from an unsized format to that, so a 2D one is reached directly.
static void copy_texels(const struct registration *image, void *bytes, bool is_to_opengl)
{
    static const GLenum carriers[][3] = {
        [1] = {GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE},
        [2] = {GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT},
        [4] = {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
        [8] = {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT},
        [16] = {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT},
    };
    const GLenum *as = carriers[image->pixel_bytes];
    const GLsizei width = (GLsizei)image->width;
    const GLsizei height = (GLsizei)image->height;
    const GLsizei layers = (GLsizei)image->layers;
    const GLenum alignment = is_to_opengl ? GL_UNPACK_ALIGNMENT : GL_PACK_ALIGNMENT;
    GLint callers_alignment = 0;
    GLuint carrier = 0;
    glGetIntegerv(alignment, &callers_alignment);
    glPixelStorei(alignment, 1);
    glCreateTextures(GL_TEXTURE_2D_ARRAY, 1, &carrier);
    glTextureStorage3D(carrier, 1, as[0], width, height, layers);
    if (image->unsized && is_to_opengl) {
        glTextureSubImage2D(image->texture, 0, 0, 0, width, height, image->unsized,
                            GL_UNSIGNED_BYTE, bytes);
    } else if (image->unsized) {
        glGetTextureImage(image->texture, 0, image->unsized, GL_UNSIGNED_BYTE, INT32_MAX, bytes);
    } else if (is_to_opengl) {
        glTextureSubImage3D(carrier, 0, 0, 0, 0, width, height, layers, as[1], as[2], bytes);
        glCopyImageSubData(carrier, GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, image->texture, image->target,
                           0, 0, 0, 0, width, height, layers);
    } else {
        glCopyImageSubData(image->texture, image->target, 0, 0, 0, 0, carrier, GL_TEXTURE_2D_ARRAY,
                           0, 0, 0, 0, width, height, layers);
        glGetTextureImage(carrier, 0, as[1], as[2], INT32_MAX, bytes);
    }
    glDeleteTextures(1, &carrier);
    glPixelStorei(alignment, callers_alignment);
}

static CUresult map(unsigned count, const CUgraphicsResource *resources, CUstream stream)
{
    struct agent *agent = &stream_of(stream)->agent;
    for (unsigned i = 0; i < count; i++) {
        struct registration *each = OBJECT(registration, resources[i]);
        DEMAND(!each->is_mapped, "it is mapped already");
        forget_memory(each);
        each->is_mapped = true;
        each->array = array_new(each, each->width, each->height * each->layers, each->pixel_bytes);
        each->array->height = each->height;
        each->array->layers = each->layers;
        each->array->layer_bytes = each->array->row_bytes * each->height;
        each->array->format = each->format;
        agent_follow(agent, &each->unmapped_after);
        char *bytes = array_touch(each->array, agent); // No other stream is covered.
        if (each->buffer) {
            each->range = range_new(each, bytes, each->width);
            each->range->usage = each->array->usage;
            glGetNamedBufferSubData(each->buffer, 0, (GLsizeiptr)each->width, bytes);
        } else if (each->map_flags != CU_GRAPHICS_MAP_RESOURCE_FLAGS_WRITE_DISCARD) {
            copy_texels(each, bytes, false);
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
    DEMAND(mapped(resource)->target != GL_TEXTURE_2D_ARRAY, "that is only one layer");
    *out = handle_of(mapped(resource)->array);
    return CUDA_SUCCESS;
}

// It has one level, whose handle it shares.
static CUresult get_mipmapped_array(CUmipmappedArray *out, CUgraphicsResource resource)
{
    *out = handle_of(mapped(resource)->array);
    return CUDA_SUCCESS;
}

static CUresult describe_array(CUDA_ARRAY3D_DESCRIPTOR *out, CUarray array)
{
    *out = (CUDA_ARRAY3D_DESCRIPTOR){.Format = OBJECT(array, array)->format};
    return CUDA_SUCCESS;
}

static CUresult get_pointer(CUdeviceptr *out, size_t *bytes, CUgraphicsResource resource)
{
    *out = mapped(resource)->range->object.handle;
    *bytes = mapped(resource)->width;
    return CUDA_SUCCESS;
}

// A driver may block the host here. On a default stream that was never used, the contents are lost.
static CUresult unmap(unsigned count, const CUgraphicsResource *resources, CUstream stream)
{
    struct agent *agent =
        stream || current_context()->default_stream ? &stream_of(stream)->agent : NULL;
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
        char *bytes = array_touch(each->array, agent);
        each->unmapped_after = agent->history;
        if (each->buffer)
            glNamedBufferSubData(each->buffer, 0, (GLsizeiptr)each->width, bytes);
        else
            copy_texels(each, bytes, true);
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
    ENTRY("cuGraphicsResourceGetMappedMipmappedArray", get_mipmapped_array),
    ENTRY("cuArray3DGetDescriptor", describe_array),
    ENTRY("cuGraphicsUnmapResources", unmap),
    {0},
};
