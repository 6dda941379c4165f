// An image or a buffer that shaders use, in whichever API. With no `gpu`, or no `commands`, that is
// OpenGL, and the caller checks for errors.
#pragma once

#include "gpu/gl/image.h"
#include "gpu/vulkan/commands.h"
#include "gpu/vulkan/resources.h"

// Zeroed, it is none.
struct resource {
    struct gpu_image image;
    VkSampler sampler;
    struct gpu_buffer buffer;
    struct gl_image gl_image;
    GLuint gl_buffer;
};

// It takes the place of what *out was.
enum status resource_create_image(const struct gpu *gpu, struct gpu_image_params params,
                                  struct resource *out);
// With no data, it is one that frames update. Only Vulkan needs the usage.
enum status resource_create_buffer(const struct gpu *gpu, VkBufferUsageFlags usage,
                                   const void *data, size_t bytes, struct resource *out);
void resource_destroy(const struct gpu *gpu, struct resource *resource);

// A buffer's first bytes, up to 64 KiB.
void resource_update(const struct resource *buffer, VkCommandBuffer commands, const void *data,
                     size_t bytes);

// What triangles are drawn into: an unsigned integer and a depth for each sample. `params` has the
// integers' name, the size, the samples, and what else the integers are used as.
enum status g_buffer_create(const struct gpu *gpu, struct gpu_image_params params,
                            struct resource *integers, struct resource *depths);
// Every bit of the integers is set, and the depths are 1.
void g_buffer_begin(VkCommandBuffer commands, const struct resource *integers,
                    const struct resource *depths, struct extent size);
// Leaves the integers in `after`.
void g_buffer_end(VkCommandBuffer commands, const struct resource *integers, enum use after);
