// OpenGL textures, registered with CUDA and mapped for each frame.
#include <baton/gl.h>

#include "context.h"
#include "error.h"
#include "image.h"

// From GL/gl.h and cudaGL.h, which would make OpenGL's headers a dependency.
#define GL_TEXTURE_2D 0x0DE1
#define CU_GL_DEVICE_LIST_ALL 1

#define RESOURCES_PER_CALL 64

static baton_result check_driver(const baton_context *context)
{
    if (!context->cu.cuGLGetDevices || !context->cu.cuGraphicsGLRegisterImage)
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "this NVIDIA driver has no OpenGL interop");
    return BATON_OK;
}

// Which of these a driver gives for a context that is not its own depends on the window system.
static baton_result check_gl_call(const baton_context *context, const char *call, CUresult result)
{
    if (result == CUDA_ERROR_NO_DEVICE || result == CUDA_ERROR_OPERATING_SYSTEM ||
        result == CUDA_ERROR_INVALID_GRAPHICS_CONTEXT || result == CUDA_ERROR_NOT_SUPPORTED)
        return BATON_FAIL(context, BATON_ERROR_NO_DEVICE,
                          "%s found no current OpenGL context on a GPU that CUDA sees (error %d)",
                          call, (int)result);
    return baton_cuda_check(context, call, result);
}

baton_result baton_gl_find_device(CUdevice *out)
{
    if (!out)
        return BATON_FAIL(NULL, BATON_ERROR_INVALID_ARGUMENT, "out must not be NULL");
    baton_context driver_only = {0};
    BATON_TRY(baton_cuda_driver_load(&driver_only));
    BATON_TRY(check_driver(&driver_only));

    unsigned count = 0;
    const CUresult result = driver_only.cu.cuGLGetDevices(&count, out, 1, CU_GL_DEVICE_LIST_ALL);
    const bool is_foreign = result == CUDA_ERROR_UNKNOWN || (result == CUDA_SUCCESS && count == 0);
    return check_gl_call(&driver_only, "cuGLGetDevices",
                         is_foreign ? CUDA_ERROR_NO_DEVICE : result);
}

static baton_result register_texture(baton_image *image, uint32_t texture)
{
    const baton_context *context = image->context;
    CUgraphicsResource registration = NULL;
    const CUresult result = context->cu.cuGraphicsGLRegisterImage(
        &registration, texture, GL_TEXTURE_2D, CU_GRAPHICS_REGISTER_FLAGS_SURFACE_LDST);
    if (result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_INVALID_HANDLE)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "CUDA cannot register texture %u: it must be a GL_TEXTURE_2D with "
                          "storage, in a format such as GL_RGBA8 or GL_RGBA16F, not RGB or depth",
                          texture);
    BATON_TRY(check_gl_call(context, "cuGraphicsGLRegisterImage", result));
    image->registration = registration;
    baton_report_info(context, "registered OpenGL texture %u", texture);
    return BATON_OK;
}

baton_result baton_gl_image_register(baton_context *context, const baton_gl_image_params *params,
                                     baton_image **out)
{
    if (out)
        *out = NULL;
    if (!context || !params || !out || params->texture == 0)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "registering needs a context, params with a texture, and out");
    BATON_TRY(BATON_CHECK_KNOWN(context, params, 0));
    BATON_TRY(baton_context_check_has_cuda(context));
    BATON_TRY(check_driver(context));

    baton_image *image = NULL;
    BATON_TRY(baton_image_allocate(context, &image));
    baton_result result = baton_context_enter_cuda(context);
    if (result == BATON_OK)
        result = baton_context_leave_cuda(context, register_texture(image, params->texture));
    if (result != BATON_OK)
        baton_image_destroy(&image);
    *out = image;
    return result;
}

static baton_result check_turn(const baton_resource *resources, uint32_t count, bool is_map)
{
    if (!resources || !resources->image)
        return BATON_FAIL(NULL, BATON_ERROR_INVALID_ARGUMENT, "resource 0 needs an image");
    const baton_context *context = resources->image->context;
    for (uint32_t i = 0; i < count; i++) {
        BATON_TRY(baton_turn_check_resource(context, resources, i));
        if (!resources[i].image->registration)
            return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                              "resource %u is not from baton_gl_image_register", i);
        if (resources[i].image->is_mapped == is_map)
            return BATON_FAIL(context, BATON_ERROR_OUT_OF_TURN, "resource %u is %s mapped", i,
                              is_map ? "already" : "not");
    }
    return BATON_OK;
}

// Maps or unmaps those that are not so yet. In batches, so that any number needs no allocation.
static CUresult change_hands(const baton_resource *resources, uint32_t count, bool is_map,
                             CUstream stream)
{
    const baton_cuda_driver *cu = &resources->image->context->cu;
    CUgraphicsResource batch[RESOURCES_PER_CALL];
    for (uint32_t done = 0, next = 0; done < count;) {
        unsigned size = 0;
        for (; next < count && size < RESOURCES_PER_CALL; next++) {
            if (resources[next].image->is_mapped != is_map)
                batch[size++] = resources[next].image->registration;
        }
        if (size == 0)
            break;
        const CUresult result = is_map ? cu->cuGraphicsMapResources(size, batch, stream)
                                       : cu->cuGraphicsUnmapResources(size, batch, stream);
        if (result != CUDA_SUCCESS)
            return result;
        while (done < next)
            resources[done++].image->is_mapped = is_map;
    }
    return CUDA_SUCCESS;
}

static baton_result set_map_flags(const baton_resource *resource)
{
    baton_image *image = resource->image;
    const unsigned flags = resource->flags & BATON_RESOURCE_DISCARD
                               ? CU_GRAPHICS_MAP_RESOURCE_FLAGS_WRITE_DISCARD
                               : CU_GRAPHICS_MAP_RESOURCE_FLAGS_NONE;
    if (flags != image->map_flags)
        BATON_TRY(
            BATON_CU(image->context, cuGraphicsResourceSetMapFlags, image->registration, flags));
    image->map_flags = flags;
    return BATON_OK;
}

// The array is usually the last map's, and then so are the objects on it.
static baton_result follow_array(baton_image *image, CUstream stream)
{
    CUarray array = NULL;
    BATON_TRY(BATON_CU(image->context, cuGraphicsSubResourceGetMappedArray, &array,
                       image->registration, 0, 0));
    if (array == image->array && image->texture)
        return BATON_OK;

    // This map follows the last unmap, which followed every kernel that used the old objects.
    if (image->array)
        BATON_TRY(BATON_CU(image->context, cuStreamSynchronize, stream));
    baton_image_destroy_objects(image);
    image->array = array;
    return baton_image_create_objects(image);
}

static baton_result map(const baton_resource *resources, uint32_t count, CUstream stream)
{
    for (uint32_t i = 0; i < count; i++)
        BATON_TRY(set_map_flags(&resources[i]));
    baton_result result = check_gl_call(resources->image->context, "cuGraphicsMapResources",
                                        change_hands(resources, count, true, stream));
    for (uint32_t i = 0; i < count && result == BATON_OK; i++)
        result = follow_array(resources[i].image, stream);
    if (result != BATON_OK)
        change_hands(resources, count, false, stream); // Its failure would only hide the first.
    return result;
}

baton_result baton_gl_map(const baton_resource *resources, uint32_t count, CUstream stream)
{
    if (count == 0)
        return BATON_OK;
    BATON_TRY(check_turn(resources, count, true));
    const baton_context *context = resources->image->context;
    BATON_TRY(baton_context_enter_cuda(context));
    return baton_context_leave_cuda(context, map(resources, count, stream));
}

baton_result baton_gl_unmap(const baton_resource *resources, uint32_t count, CUstream stream)
{
    if (count == 0)
        return BATON_OK;
    BATON_TRY(check_turn(resources, count, false));
    const baton_context *context = resources->image->context;
    BATON_TRY(baton_context_enter_cuda(context));
    const CUresult result = change_hands(resources, count, false, stream);
    return baton_context_leave_cuda(context,
                                    check_gl_call(context, "cuGraphicsUnmapResources", result));
}
