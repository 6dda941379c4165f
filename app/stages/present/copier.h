// Copies a frame into another image with a compute shader, in either API.
#pragma once

#include "gpu/draw/shader.h"

// `code` is copy.comp, or another shader with the same two bindings, which may also convert.
enum status copier_create(const struct gpu *gpu, struct shader_code code, struct shader *copier);

// `source` must be in USE_STORAGE. `target` is overwritten, and left in USE_STORAGE.
void copier_record(const struct shader *copier, VkCommandBuffer commands, struct resource source,
                   struct resource target, struct extent size);
