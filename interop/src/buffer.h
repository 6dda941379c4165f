#pragma once

#include "shared.h"

struct baton_buffer {
    baton_shared shared;
    VkBuffer vulkan_buffer;
    VkDeviceSize size;

    CUdeviceptr mapping; // Of the whole allocation. None for a buffer from OpenGL.
    bool is_backed;      // With CUDA's own memory, `mapping` is only reserved until this is set.
    CUdeviceptr pointer;
};
