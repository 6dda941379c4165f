// Copies a frame into a presenter's own image with a compute shader.
#pragma once

#include "gpu/vulkan/pipeline.h"
#include "gpu/vulkan/resources.h"

// With copy.comp, or another shader of the same two bindings, which may convert as it copies.
enum status copier_create(const struct gpu *gpu, struct spirv shader, struct pipeline *copier);

// `source` must be in USE_STORAGE. `target` is overwritten, and left in USE_STORAGE.
void copier_record(const struct pipeline *copier, VkCommandBuffer commands,
                   const struct gpu_image *source, const struct gpu_image *target,
                   struct extent size);
