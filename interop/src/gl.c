// OpenGL textures and buffers, registered with CUDA and mapped for each frame.
#include <baton/gl.h>

#include <string.h>

#include "buffer.h"
#include "context.h"
#include "error.h"
#include "gl_formats.h"
#include "image.h"

// From cudaGL.h, which would make OpenGL's headers a dependency.
#define CU_GL_DEVICE_LIST_ALL 1

#define RESOURCES_PER_CALL 64

static baton_result check_driver(const baton_context *context)
{
    BATON_TRY(baton_context_check_has_cuda(context));
    if (!context->cu.cuGLGetDevices || !context->cu.cuGraphicsGLRegisterImage ||
        !context->cu.cuGraphicsGLRegisterBuffer)
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "this NVIDIA driver has no OpenGL interop");
    return BATON_OK;
}

// If the OpenGL context is not NVIDIA's, CUDA gives one of four errors, depending on the window
// system. They all get the same message.
static baton_result check_gl_call(const baton_context *context, const char *call, CUresult result)
{
    if (result == CUDA_ERROR_NO_DEVICE || result == CUDA_ERROR_OPERATING_SYSTEM ||
        result == CUDA_ERROR_INVALID_GRAPHICS_CONTEXT || result == CUDA_ERROR_NOT_SUPPORTED)
        return BATON_FAIL(context, BATON_ERROR_NO_DEVICE,
                          "%s found no current OpenGL context on a GPU that CUDA sees (error %d)%s",
                          call, (int)result, baton_cuda_take_log_clause().text);
    return baton_cuda_check(context, call, result);
}

baton_result baton_gl_find_device(CUdevice *out)
{
    BATON_BEGIN(NULL, out, true);
    baton_context driver_only = {0};
    BATON_TRY(baton_cuda_driver_load(&driver_only));
    BATON_TRY(check_driver(&driver_only));

    unsigned count = 0;
    const CUresult result = driver_only.cu.cuGLGetDevices(&count, out, 1, CU_GL_DEVICE_LIST_ALL);
    const bool is_foreign = result == CUDA_ERROR_UNKNOWN || (result == CUDA_SUCCESS && count == 0);
    return check_gl_call(&driver_only, "cuGLGetDevices",
                         is_foreign ? CUDA_ERROR_NO_DEVICE : result);
}

static baton_result register_texture(baton_image *image, uint32_t texture, baton_gl_kind kind)
{
    const baton_context *context = image->shared.context;
    CUgraphicsResource registration = NULL;
    const CUresult result = context->cu.cuGraphicsGLRegisterImage(
        &registration, texture, kind.target, CU_GRAPHICS_REGISTER_FLAGS_SURFACE_LDST);
    if (result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_INVALID_HANDLE)
        return BATON_FAIL(
            context, BATON_ERROR_INVALID_ARGUMENT,
            "CUDA cannot register texture %u: it must be of target 0x%X, with storage, "
            "in a format such as GL_RGBA8 or GL_RGBA16F, not RGB or depth%s",
            texture, kind.target, baton_cuda_take_log_clause().text);
    BATON_TRY(check_gl_call(context, "cuGraphicsGLRegisterImage", result));
    image->shared.registration = registration;
    image->level_count = kind.face_count;
    image->has_layers = kind.has_layers;
    image->read_flags = kind.read_flags;
    baton_report_info(context, "registered OpenGL texture %u", texture);
    return BATON_OK;
}

static baton_result register_buffer(baton_buffer *buffer, uint32_t name)
{
    const baton_context *context = buffer->shared.context;
    CUgraphicsResource registration = NULL;
    const CUresult result = context->cu.cuGraphicsGLRegisterBuffer(&registration, name,
                                                                   CU_GRAPHICS_REGISTER_FLAGS_NONE);
    if (result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_INVALID_HANDLE)
        return BATON_FAIL(
            context, BATON_ERROR_INVALID_ARGUMENT,
            "CUDA cannot register buffer %u: it must be a buffer object with storage%s", name,
            baton_cuda_take_log_clause().text);
    BATON_TRY(check_gl_call(context, "cuGraphicsGLRegisterBuffer", result));
    buffer->shared.registration = registration;
    baton_report_info(context, "registered OpenGL buffer %u", name);
    return BATON_OK;
}

baton_result baton_gl_image_register(baton_context *context, const baton_gl_image_params *params,
                                     baton_image **out)
{
    BATON_BEGIN(context, out, context && params && params->texture);
    baton_gl_kind kind;
    BATON_TRY(baton_gl_describe(context, params, &kind));
    BATON_TRY(check_driver(context));

    *out = baton_shared_create(context, sizeof **out);
    const baton_result result =
        *out ? BATON_IN_CUDA(context, register_texture(*out, params->texture, kind))
             : BATON_ERROR_OUT_OF_MEMORY;
    if (result != BATON_OK)
        baton_image_destroy(out);
    return result;
}

baton_result baton_gl_buffer_register(baton_context *context, const baton_gl_buffer_params *params,
                                      baton_buffer **out)
{
    BATON_BEGIN(context, out, context && params && params->buffer);
    BATON_TRY(BATON_CHECK_KNOWN(context, params, 0));
    BATON_TRY(check_driver(context));

    *out = baton_shared_create(context, sizeof **out);
    const baton_result result = *out ? BATON_IN_CUDA(context, register_buffer(*out, params->buffer))
                                     : BATON_ERROR_OUT_OF_MEMORY;
    if (result != BATON_OK)
        baton_buffer_destroy(out);
    return result;
}

static baton_result check_turn(const baton_resource *resources, uint32_t count, bool is_map)
{
    if (!resources || !baton_shared_of(resources))
        return BATON_FAIL(NULL, BATON_ERROR_INVALID_ARGUMENT,
                          "resource 0 needs an image or a buffer");
    const baton_context *context = baton_shared_of(resources)->context;
    for (uint32_t i = 0; i < count; i++) {
        BATON_TRY(baton_turn_check_resource(context, resources, i));
        if (!baton_shared_of(&resources[i])->registration)
            return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                              "resource %u was not registered from OpenGL", i);
        if (baton_shared_of(&resources[i])->is_mapped == is_map)
            return BATON_FAIL(context, BATON_ERROR_OUT_OF_TURN, "resource %u is %s mapped", i,
                              is_map ? "already" : "not");
    }
    return BATON_OK;
}

// Maps or unmaps the resources, and skips any that are already in that state. It works in batches,
// so that it need not allocate.
static CUresult change_hands(const baton_resource *resources, uint32_t count, bool is_map,
                             CUstream stream)
{
    const baton_cuda_driver *cu = &baton_shared_of(resources)->context->cu;
    CUgraphicsResource batch[RESOURCES_PER_CALL];
    for (uint32_t done = 0, next = 0; done < count;) {
        unsigned size = 0;
        for (; next < count && size < RESOURCES_PER_CALL; next++) {
            if (baton_shared_of(&resources[next])->is_mapped != is_map)
                batch[size++] = baton_shared_of(&resources[next])->registration;
        }
        if (size == 0)
            break;
        const CUresult result = is_map ? cu->cuGraphicsMapResources(size, batch, stream)
                                       : cu->cuGraphicsUnmapResources(size, batch, stream);
        if (result != CUDA_SUCCESS)
            return result;
        while (done < next)
            baton_shared_of(&resources[done++])->is_mapped = is_map;
    }
    return CUDA_SUCCESS;
}

static baton_result set_map_flags(const baton_resource *resource)
{
    baton_shared *shared = baton_shared_of(resource);
    const unsigned flags = resource->flags & BATON_RESOURCE_DISCARD
                               ? CU_GRAPHICS_MAP_RESOURCE_FLAGS_WRITE_DISCARD
                               : CU_GRAPHICS_MAP_RESOURCE_FLAGS_NONE;
    if (flags != shared->map_flags)
        BATON_TRY(
            BATON_CU(shared->context, cuGraphicsResourceSetMapFlags, shared->registration, flags));
    shared->map_flags = flags;
    return BATON_OK;
}

// A sub-resource is one layer or face, so an array texture is taken as level 0 of the whole
// mipmapped array. A cube map would read as zeros that way, so it is taken face by face.
static baton_result find_array(const baton_image *image, uint32_t face, CUarray *out)
{
    const baton_context *context = image->shared.context;
    if (!image->has_layers)
        return BATON_CU(context, cuGraphicsSubResourceGetMappedArray, out,
                        image->shared.registration, face, 0);
    CUmipmappedArray whole = NULL;
    BATON_TRY(BATON_CU(context, cuGraphicsResourceGetMappedMipmappedArray, &whole,
                       image->shared.registration));
    return BATON_CU(context, cuMipmappedArrayGetLevel, out, whole, 0);
}

// OpenGL shares these types only as integer formats, so the caller need not have named the format.
static bool is_integer(CUarray_format format)
{
    return format == CU_AD_FORMAT_SIGNED_INT8 || format == CU_AD_FORMAT_SIGNED_INT16 ||
           format == CU_AD_FORMAT_SIGNED_INT32 || format == CU_AD_FORMAT_UNSIGNED_INT32;
}

// Polls the stream, because cuStreamSynchronize may never return after a kernel has faulted.
static baton_result await_stream(const baton_context *context, CUstream stream)
{
    CUresult state = CUDA_SUCCESS;
    while ((state = context->cu.cuStreamQuery(stream)) == CUDA_ERROR_NOT_READY)
        continue;
    return baton_cuda_check(context, "cuStreamQuery found that a kernel", state);
}

// A map may move the image. Its surfaces and texture are made again only if its arrays have
// changed.
static baton_result follow_array(baton_image *image, CUstream stream)
{
    CUarray arrays[BATON_MAX_LEVELS] = {0};
    for (uint32_t face = 0; face < image->level_count; face++)
        BATON_TRY(find_array(image, face, &arrays[face]));
    if (memcmp(arrays, image->arrays, sizeof arrays) == 0 && image->texture)
        return BATON_OK;

    // Kernels may still be using the old objects. Waiting for this stream covers them all, since
    // this map follows the last unmap, which followed those kernels.
    if (image->arrays[0])
        BATON_TRY(await_stream(image->shared.context, stream));
    baton_image_destroy_objects(image);
    memcpy(image->arrays, arrays, sizeof arrays);
    CUDA_ARRAY3D_DESCRIPTOR layout;
    BATON_TRY(BATON_CU(image->shared.context, cuArray3DGetDescriptor, &layout, arrays[0]));
    return baton_image_create_objects(image, is_integer(layout.Format) ? CU_TRSF_READ_AS_INTEGER
                                                                       : image->read_flags);
}

static baton_result follow_pointer(baton_buffer *buffer)
{
    size_t size = 0;
    BATON_TRY(BATON_CU(buffer->shared.context, cuGraphicsResourceGetMappedPointer, &buffer->pointer,
                       &size, buffer->shared.registration));
    buffer->size = size;
    return BATON_OK;
}

static baton_result map(const baton_resource *resources, uint32_t count, CUstream stream)
{
    for (uint32_t i = 0; i < count; i++)
        BATON_TRY(set_map_flags(&resources[i]));
    baton_result result =
        check_gl_call(baton_shared_of(resources)->context, "cuGraphicsMapResources",
                      change_hands(resources, count, true, stream));
    for (uint32_t i = 0; i < count && result == BATON_OK; i++)
        result = resources[i].image ? follow_array(resources[i].image, stream)
                                    : follow_pointer(resources[i].buffer);
    if (result != BATON_OK)
        change_hands(resources, count, false, stream); // A failure here would hide the first.
    return result;
}

baton_result baton_gl_map(const baton_resource *resources, uint32_t count, CUstream stream)
{
    if (count == 0)
        return BATON_OK;
    BATON_TRY(check_turn(resources, count, true));
    const baton_context *context = baton_shared_of(resources)->context;
    return BATON_IN_CUDA(context, map(resources, count, stream));
}

baton_result baton_gl_unmap(const baton_resource *resources, uint32_t count, CUstream stream)
{
    if (count == 0)
        return BATON_OK;
    BATON_TRY(check_turn(resources, count, false));
    const baton_context *context = baton_shared_of(resources)->context;
    return BATON_IN_CUDA(context, check_gl_call(context, "cuGraphicsUnmapResources",
                                                change_hands(resources, count, false, stream)));
}
