// An image or a buffer that shaders use, in Vulkan or OpenGL. A NULL `gpu` or `commands` selects
// OpenGL, and the caller then checks for OpenGL's errors.
#pragma once

#include "gpu/gl/image.h"
#include "gpu/vulkan/commands.h"
#include "gpu/vulkan/resources.h"

// A zeroed resource holds nothing.
struct resource {
    struct gpu_image image;
    VkSampler sampler;
    struct gpu_buffer buffer;
    struct gl_image gl_image;
    GLuint gl_buffer;
};

// Destroys whatever *out held, and creates the image in its place.
enum status resource_create_image(const struct gpu *gpu, struct gpu_image_params params,
                                  struct resource *out);
// With no `data`, the buffer is for resource_update to fill. Only Vulkan needs `usage`.
enum status resource_create_buffer(const struct gpu *gpu, VkBufferUsageFlags usage,
                                   const void *data, size_t bytes, struct resource *out);
void resource_destroy(const struct gpu *gpu, struct resource *resource);

// Overwrites the start of a buffer, with up to 64 KiB.
void resource_update(const struct resource *buffer, VkCommandBuffer commands, const void *data,
                     size_t bytes);

// A G-buffer is what triangles are drawn into: an unsigned integer and a depth for each sample.
// `params` gives the size and samples of both images, and the integers' name and further usage.
enum status g_buffer_create(const struct gpu *gpu, struct gpu_image_params params,
                            struct resource *integers, struct resource *depths);
// Begins drawing, with the integers cleared to UINT32_MAX and the depths to 1.
void g_buffer_begin(VkCommandBuffer commands, const struct resource *integers,
                    const struct resource *depths, struct extent size);
// Leaves the integers in `after`.
void g_buffer_end(VkCommandBuffer commands, const struct resource *integers, enum use after);
