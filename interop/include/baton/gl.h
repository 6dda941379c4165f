// libbaton's OpenGL side: textures and buffers that CUDA registers once, and maps for every frame.
//
// SET-UP
//
// With your OpenGL context current, ask which GPU it is on, and make a context there. It needs no
// Vulkan device:
//
//     baton_context_params params = {};
//     baton_gl_find_device(&params.cuda_device);
//     baton_context_create(&params, &context);
//
//     baton_gl_image_params image_params = {};
//     image_params.texture = texture;
//     baton_gl_image_register(context, &image_params, &image);
//
// ONE FRAME
//
//     baton_resource shared = {};
//     shared.image = image;
//
//     ...draw...
//     baton_gl_map(&shared, 1, stream);
//     ...launch your kernels on `stream`, with baton_image_cuda_surface(image)...
//     baton_gl_unmap(&shared, 1, stream);
//     ...draw with the result...
//
// There are no semaphores: the driver orders the two APIs' work, and may block the CPU to do it.
//
// The rules in baton.h hold here too. In addition, the OpenGL context must be current on the
// calling thread for every call below, and for baton_image_destroy and baton_buffer_destroy, which
// unregister. Call those before you delete the OpenGL object. This header needs no OpenGL header or
// library.

#ifndef BATON_GL_H
#define BATON_GL_H

#include <baton/baton.h>

#ifdef __cplusplus
extern "C" {
#endif

// Finds the CUDA device that the current OpenGL context draws on. BATON_ERROR_NO_DEVICE means that
// it has none: the context is Mesa's, say, or on the integrated GPU of a hybrid laptop.
BATON_API baton_result baton_gl_find_device(CUdevice *out);

typedef struct baton_gl_image_params {
    // Required: a texture or renderbuffer that has its storage, with one sample. Its format has R,
    // RG or RGBA channels: 8 or 16 bits normalised, 16F or 32F, or 8, 16 or 32 bits of I or UI.
    // RGB, SNORM, packed and depth formats are not supported, though a driver may let RGB pass.
    // Kernels see level 0, with all of its slices or layers. A cube map is six 2D images, in
    // OpenGL's order: give baton_image_cuda_level_surface or _array a face in place of a level. Its
    // texture is the first face's.
    uint32_t texture;
    uint32_t padding; // Not read.
    // GL_TEXTURE_2D, which is the default, GL_TEXTURE_RECTANGLE, GL_TEXTURE_3D,
    // GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP or GL_RENDERBUFFER.
    uint32_t target;
    // Its internal format, such as GL_RGBA8UI. CUDA cannot tell 8UI, 16UI or GL_SRGB8_ALPHA8 from a
    // plain normalised format, so unless you name it, baton_image_cuda_texture reads it as
    // normalised.
    uint32_t format;

    uint64_t reserved[7];
} baton_gl_image_params;

// Registering is slow, so do it once for a texture, and again only if its storage is replaced. The
// image has no VkImage. Its CUDA handles hold from a map to the next unmap, and are 0 otherwise.
BATON_API baton_result baton_gl_image_register(baton_context *context,
                                               const baton_gl_image_params *params,
                                               baton_image **out);

typedef struct baton_gl_buffer_params {
    uint32_t buffer; // Required: a buffer object that has its storage.

    uint64_t reserved[8];
} baton_gl_buffer_params;

// Registers a buffer, also just once. Its pointer and its size hold from a map to the next unmap.
BATON_API baton_result baton_gl_buffer_register(baton_context *context,
                                                const baton_gl_buffer_params *params,
                                                baton_buffer **out);

// Gives registered images and buffers of one context to CUDA: later work on `stream` follows all
// earlier OpenGL work. Other streams are not covered. After imageStore, call glMemoryBarrier first.
// Each call is a trip between the APIs, so map all of a frame's images in one.
// BATON_RESOURCE_DISCARD applies, and `layout` is not read.
//
// Ask for the CUDA handles after every map, since the driver may have moved the memory. The library
// then makes new ones, and waits for `stream` before it frees the old.
//
// One that is already mapped gets BATON_ERROR_OUT_OF_TURN. A call that fails maps nothing.
BATON_API baton_result baton_gl_map(const baton_resource *resources, uint32_t count,
                                    CUstream stream);

// Gives them back: later OpenGL work follows earlier work on `stream`. Until then, OpenGL must not
// touch them. One that is not mapped gets BATON_ERROR_OUT_OF_TURN.
BATON_API baton_result baton_gl_unmap(const baton_resource *resources, uint32_t count,
                                      CUstream stream);

#ifdef __cplusplus
}
#endif

#endif
