// What the graphics APIs and CUDA do differently on Linux and on Windows. Objects that CUDA shares
// get their handles from libbaton; the share_* functions are for Vulkan's sharing with OpenGL.
#pragma once

#include <volk.h>

#include "base/status.h"

struct CUstream_st;

struct gpu_platform {
    const char *memory_extension, *semaphore_extension; // Vulkan's.
    const char *gl_memory_extension, *gl_semaphore_extension;
    VkExternalMemoryHandleTypeFlagBits memory_type;
    VkExternalSemaphoreHandleTypeFlagBits semaphore_type;
    VkTimeDomainEXT host_clock; // The one that clock_us() reads.
};

extern const struct gpu_platform gpu_platform;

// Converts Vulkan's reading of gpu_platform.host_clock.
double host_clock_in_us(uint64_t reading);

// Each exports from Vulkan, and imports into an OpenGL object. The caller checks OpenGL's error.
enum status share_memory_with_gl(VkDevice device, VkDeviceMemory memory, uint64_t bytes,
                                 unsigned object);
enum status share_semaphore_with_gl(VkDevice device, VkSemaphore semaphore, unsigned object);

// Call this after queuing a signal that Vulkan will wait for, or Windows' driver may hold it back.
enum status cuda_send_queued(struct CUstream_st *stream);

// What to tell someone whose Vulkan or OpenGL finds no GPU.
const char *graphics_driver_advice(void);
