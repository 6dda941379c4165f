// Host memory that both Vulkan and CUDA copy to and from by DMA, on any two devices.
#pragma once

#include "gpu/cuda/driver.h"
#include "gpu/vulkan/resources.h"

// Where Vulkan can import host memory, `cuda` and `vulkan` are the same bytes. Elsewhere the CPU
// copies between them.
struct pinned_buffer {
    void *cuda;
    struct gpu_buffer vulkan;
    size_t bytes;
    bool is_pinned;
};

// In the current CUDA context.
enum status pinned_buffer_create(struct pinned_buffer *buffer, const struct gpu *gpu, size_t bytes);
void pinned_buffer_destroy(struct pinned_buffer *buffer, const struct gpu *gpu);

// Pass the buffer once one API has finished writing, and before the other reads.
void pinned_buffer_pass_to_cuda(const struct pinned_buffer *buffer);
void pinned_buffer_pass_to_vulkan(const struct pinned_buffer *buffer);
