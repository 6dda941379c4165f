// An import that succeeds takes its fd. One that fails may have closed the fd too, as CUDA's can,
// so none is closed here: an fd left open does less harm than closing another thread's file.
#include "gpu/platform.h"

#include <dlfcn.h>

#include <epoxy/gl.h>

#include "gpu/vulkan/check.h"

const struct gpu_platform gpu_platform = {
    .memory_extension = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
    .semaphore_extension = VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME,
    .gl_memory_extension = "GL_EXT_memory_object_fd",
    .gl_semaphore_extension = "GL_EXT_semaphore_fd",
    .memory_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
    .semaphore_type = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT,
    .host_clock = VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT,
};

double host_clock_in_us(uint64_t reading)
{
    return (double)reading / 1e3;
}

enum status share_memory_with_gl(VkDevice device, VkDeviceMemory memory, uint64_t bytes,
                                 unsigned object)
{
    const VkMemoryGetFdInfoKHR export = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
        .memory = memory,
        .handleType = gpu_platform.memory_type,
    };
    int fd = -1;
    TRY(VK(vkGetMemoryFdKHR, device, &export, &fd));
    glImportMemoryFdEXT(object, bytes, GL_HANDLE_TYPE_OPAQUE_FD_EXT, fd);
    return STATUS_OK;
}

enum status share_semaphore_with_gl(VkDevice device, VkSemaphore semaphore, unsigned object)
{
    const VkSemaphoreGetFdInfoKHR export = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
        .semaphore = semaphore,
        .handleType = gpu_platform.semaphore_type,
    };
    int fd = -1;
    TRY(VK(vkGetSemaphoreFdKHR, device, &export, &fd));
    glImportSemaphoreFdEXT(object, GL_HANDLE_TYPE_OPAQUE_FD_EXT, fd);
    return STATUS_OK;
}

// Linux's driver sends each launch as it is queued.
enum status cuda_send_queued(struct CUstream_st *stream)
{
    (void)stream;
    return STATUS_OK;
}

// If libcuda is here, so is NVIDIA's driver, and installing that again in a container breaks it.
const char *graphics_driver_advice(void)
{
    return dlopen("libcuda.so.1", RTLD_LAZY)
               ? "NVIDIA's driver may be here without its graphics half: start a container with "
                 "NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics, or on a host add the "
                 "driver's Vulkan and OpenGL libraries"
               : "Install your GPU's driver, or Mesa's (mesa-vulkan-drivers) to run without one";
}
