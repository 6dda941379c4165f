// The effect chain as data: the scratch it needs, and a list of launches.
//
// Whatever can launch a kernel can run a plan. It creates the resources, gives their handles to
// plan_arguments, and launches in order. Frames share the scratch, so they must not overlap.
#pragma once

#include <stddef.h>

#include "effects.h"
#include "params.h"

// Each is compiled from the .cu file of its name.
enum plan_module {
    PLAN_MODULE_ALPHA,
    PLAN_MODULE_SEPARABLE,
    PLAN_MODULE_DISC,
    PLAN_MODULE_EXPOSURE,
    PLAN_MODULE_BLOOM,
    PLAN_MODULE_DEVELOP,
    PLAN_MODULE_SHARPEN,
    PLAN_MODULE_BASELINES,
    PLAN_MODULE_ROWS,
    PLAN_BUILT_IN_MODULES,

    PLAN_MODULE_USER = PLAN_BUILT_IN_MODULES, // Its code comes with the plan.
    PLAN_MODULE_COUNT,
};

// Resources are numbered. Whoever runs the plan supplies those named here, and scratch follows.
enum {
    // A frame's own images. The auxiliary ones (depth, normal, motion) exist only if asked for.
    PLAN_OUTPUT, // RGBA8, sRGB.
    PLAN_INPUT,  // RGBA16F, linear.
    PLAN_DEPTH,  // R32F.
    PLAN_NORMAL, // RGBA16F.
    PLAN_MOTION, // RG16F.
    PLAN_MAX_IMAGES,

    // The exposure and the LUT's tables outlive the plan.
    PLAN_EXPOSURE = PLAN_MAX_IMAGES, // A struct exposure.
    PLAN_FIRST_TABLE, // The LUT's tables. A plan describes those that it reads in `scratch`.
    PLAN_CURVES = PLAN_FIRST_TABLE,
    PLAN_CUBE,
    PLAN_FIRST_SCRATCH,
};

enum {
    PLAN_MAX_RESOURCES = 30,
    PLAN_MAX_LAUNCHES = 28,
    PLAN_MAX_BINDINGS = 9,
};

// An RGBA16F image if it has a size, else a buffer.
struct plan_scratch {
    struct kernel_size size;
    size_t bytes;
    const void *contents; // What a buffer starts as, or NULL for zeros.
};

// What a field of a kernel's argument is filled with, and what the kernel does with it.
enum plan_use {
    PLAN_READ_TEXTURE, // Bilinear, clamped, with coordinates from 0 to 1.
    PLAN_READ_SURFACE,
    PLAN_WRITE_SURFACE, // A kernel that writes a resource may read it too.
    PLAN_READ_BUFFER,
    PLAN_WRITE_BUFFER,
    // The uses below name no resource, but struct effect_values or a member of it.
    PLAN_STEP_SECONDS,
    PLAN_SPLIT,
    PLAN_ALL_VALUES,
};

struct plan_binding {
    size_t offset; // Into the launch's params.
    enum plan_use use;
    int resource;
};

struct plan_launch {
    enum plan_module module;
    const char *kernel;
    const char *kernel_on_surfaces; // Its twin, for where there are no textures: see sampler.cuh.
    struct kernel_size grid, block;
    union kernel_params params;
    struct plan_binding bindings[PLAN_MAX_BINDINGS];
    int binding_count;
    size_t bytes_moved; // At the least: each texel that it reads or writes, once.
    // Where launches can overlap, all earlier ones must finish before this one starts. The first
    // launch needs a barrier too, since it follows the render and the previous frame.
    bool needs_barrier;
};

struct plan {
    struct plan_scratch scratch[PLAN_MAX_RESOURCES]; // By resource number.
    int resource_count;
    struct plan_launch launches[PLAN_MAX_LAUNCHES];
    int launch_count;
    struct user_kernel user_kernel;
};

// An image has a texture and a surface; a buffer has an address. For kernel_on_surfaces, give the
// surface as the texture too.
struct plan_handles {
    kernel_handle texture, surface, address;
};

static inline struct kernel_size tiles(struct kernel_size size, int tile_width, int tile_height)
{
    return (struct kernel_size){(size.width + tile_width - 1) / tile_width,
                                (size.height + tile_height - 1) / tile_height};
}

#define PLAN_AUX_IMAGES (1u << PLAN_DEPTH | 1u << PLAN_NORMAL | 1u << PLAN_MOTION)

// The set of a frame's images that the effects use, with a bit for each.
static inline uint32_t plan_images(const struct effects *effects)
{
    return 1u << PLAN_OUTPUT | 1u << PLAN_INPUT | effects->kernel.aux_images |
           (effects->load_steps > 0 ? PLAN_AUX_IMAGES : 0);
}

static inline size_t plan_texel_bytes(int resource)
{
    return resource == PLAN_OUTPUT || resource == PLAN_DEPTH || resource == PLAN_MOTION ? 4 : 8;
}

void plan_build(struct plan *plan, const struct effects *effects, struct kernel_size size);

// Builds a plan that makes no picture, but has the least cost: one read and one write of the frame.
void plan_build_floor(struct plan *plan, struct kernel_size size);

// The launch's argument for this frame. `handles` is indexed by resource number.
union kernel_params plan_arguments(const struct plan_launch *launch,
                                   const struct plan_handles *handles, struct effect_values values);

// As plan_arguments, but updates an earlier frame's argument. Returns whether anything changed.
bool plan_update_arguments(union kernel_params *params, const struct plan_launch *launch,
                           const struct plan_handles *handles, struct effect_values values);
