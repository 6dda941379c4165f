// libbaton's inline side: CUDA kernels recorded into a Vulkan command buffer, like compute shaders.
// There is no CUDA context, no semaphore and no switch between the APIs, and nothing is exported.
//
// LIMITS
//
// It rests on VK_NVX_binary_import, which is experimental and NVIDIA's alone: a later driver may
// change or drop it. Keep a hand-off (baton.h) to fall back on.
//
// A kernel runs alone here. Nothing that needs a CUDA context or stream works: no CUDA libraries
// (cuBLAS, cuFFT, NPP, TensorRT), no graphs, no memory from cuMemAlloc. Surfaces, buffer addresses,
// atomics and 16 KB of static shared memory are known to work. __constant__ and __device__
// variables, printf and malloc are untried. A kernel that asks for too much can hang with no error,
// so wait for your frames with a timeout.
//
// Textures need BATON_INLINE_TEXTURES, which has run only on sm_90. Elsewhere, filter a surface.
//
// SET-UP
//
// Make your VkDevice with VK_NVX_binary_import and VK_NVX_image_view_handle, but only if
// baton_cuda_find_device finds its GPU: they are listed even where CUDA's driver cannot start. Give
// the context BATON_CONTEXT_VULKAN_ONLY, unless it is for hand-offs as well.
//
//     baton_inline_module_params params = {};
//     params.code = fatbin;
//     params.code_bytes = size;
//     baton_inline_module_create(context, &params, &module);
//     baton_inline_module_kernel(module, "invert", &kernel);
//     baton_inline_surface(context, view, &surface);
//
// ONE FRAME
//
//     ...record your rendering, and a barrier...
//     const void *arguments[] = {&surface};
//     baton_inline_launch launch = {};
//     launch.kernel = kernel;
//     launch.grid[0] = 120;
//     launch.grid[1] = 68;
//     launch.block[0] = launch.block[1] = 16;
//     launch.arguments = arguments;
//     launch.argument_count = 1;
//     baton_inline_record(commands, &launch);
//     ...record a barrier, and what uses the result...
//
// Unlike launches on a stream, these overlap unless a pipeline barrier parts them. The extension
// names no stage for them, so use ALL_COMMANDS, with MEMORY_READ and MEMORY_WRITE.
//
// The rules in baton.h hold here too.

#ifndef BATON_INLINE_H
#define BATON_INLINE_H

#include <stddef.h>

#include <baton/baton.h>

#ifdef __cplusplus
extern "C" {
#endif

// Modules ----------------------------------------------------------------------------------------

typedef struct baton_inline_module baton_inline_module;
typedef struct baton_inline_kernel baton_inline_kernel;

enum {
    // Its kernels take baton_inline_texture's handles. Compile them with the undocumented
    // -Xptxas=--set-texmode-raw=true, or they ignore the sampler, and read nearest texels that wrap
    // around. Any Vulkan layer that is loaded must know vkGetImageViewHandle64NVX.
    BATON_INLINE_TEXTURES = 1 << 0,
};

typedef struct baton_inline_module_params {
    // Required: a fatbin or cubin, as nvcc writes it. It is not needed after the call.
    const void *code;
    size_t code_bytes;
    uint64_t flags;

    uint64_t reserved[7];
} baton_inline_module_params;

// Returns BATON_ERROR_UNSUPPORTED if the device was made without the two extensions, or if the
// driver is too old for a flag.
BATON_API baton_result baton_inline_module_create(baton_context *context,
                                                  const baton_inline_module_params *params,
                                                  baton_inline_module **out);

// Every launch of its kernels must have finished.
BATON_API void baton_inline_module_destroy(baton_inline_module **handle);

// `name` is the symbol's, so declare the kernel extern "C". The kernel belongs to the module, and
// asking again gives the same one. Two threads must not call this on one module at once.
BATON_API baton_result baton_inline_module_kernel(baton_inline_module *module, const char *name,
                                                  const baton_inline_kernel **out);

// Arguments --------------------------------------------------------------------------------------

// For surf2Dread and surf2Dwrite. It lasts as long as the view, and means nothing to a CUDA
// context. The image needs VK_IMAGE_USAGE_STORAGE_BIT, and VK_IMAGE_LAYOUT_GENERAL when a kernel
// runs.
//
// For a pointer, pass the result of vkGetBufferDeviceAddress. That needs the bufferDeviceAddress
// feature, and the DEVICE_ADDRESS bits on the buffer and its memory.
BATON_API baton_result baton_inline_surface(const baton_context *context, VkImageView view,
                                            CUsurfObject *out);

// For tex2D, with coordinates from 0 to 1, in a module with BATON_INLINE_TEXTURES. It lasts as long
// as the view and the sampler. The image needs VK_IMAGE_USAGE_SAMPLED_BIT, and the same layout.
BATON_API baton_result baton_inline_texture(const baton_context *context, VkImageView view,
                                            VkSampler sampler, CUtexObject *out);

// Launches ---------------------------------------------------------------------------------------

typedef struct baton_inline_launch {
    const baton_inline_kernel *kernel; // Required.
    uint32_t grid[3], block[3];        // The first of each is required; the others default to 1.
    // Dynamic shared memory. There is a limit, now 8 KB, since 48 KB has hung a GPU with no error.
    uint32_t shared_bytes;
    // A pointer to each argument, as for cuLaunchKernel. The values are copied in the call.
    uint32_t argument_count;
    const void *const *arguments;

    uint64_t reserved[8];
} baton_inline_launch;

// Records the launch and no barrier. `commands` must be outside a render pass.
BATON_API baton_result baton_inline_record(VkCommandBuffer commands,
                                           const baton_inline_launch *launch);

#ifdef __cplusplus
}
#endif

#endif
