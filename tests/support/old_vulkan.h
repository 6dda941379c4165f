// A device as an engine on an older Vulkan has it, with validation on, for the tests of libbaton.
#pragma once

#include "gpu/vulkan/gpu.h"

// For Vulkan 1.minor. It has only the handles, and suits only helpers that need no more than 1.1.
void gpu_create_for_version(struct gpu *gpu, uint32_t minor);
