// Names and labels, for Nsight, RenderDoc and the validation layer's messages. Without
// VK_EXT_debug_utils they do nothing.
#pragma once

#include "gpu/vulkan/gpu.h"

// `type` is a VkObjectType without its prefix.
#define GPU_NAME(gpu, type, handle, name) \
    gpu_name(gpu, VK_OBJECT_TYPE_##type, (uint64_t)(handle), name)

enum status gpu_name(const struct gpu *gpu, VkObjectType type, uint64_t handle, const char *name);

void gpu_label_begin(const struct gpu *gpu, VkCommandBuffer commands, const char *name);
void gpu_label_end(const struct gpu *gpu, VkCommandBuffer commands);
