// An import never takes an NT handle, so each is closed here.
#include "gpu/platform.h"

#include "os/windows/win32.h"

#include <epoxy/gl.h>
#include <vulkan/vulkan_win32.h>

#include "gpu/cuda/driver.h"
#include "gpu/vulkan/check.h"

const struct gpu_platform gpu_platform = {
    .memory_extension = VK_KHR_EXTERNAL_MEMORY_WIN32_EXTENSION_NAME,
    .semaphore_extension = VK_KHR_EXTERNAL_SEMAPHORE_WIN32_EXTENSION_NAME,
    .gl_memory_extension = "GL_EXT_memory_object_win32",
    .gl_semaphore_extension = "GL_EXT_semaphore_win32",
    .memory_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT,
    .semaphore_type = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_WIN32_BIT,
    .host_clock = VK_TIME_DOMAIN_QUERY_PERFORMANCE_COUNTER_EXT,
};

double host_clock_in_us(uint64_t reading)
{
    LARGE_INTEGER per_second;
    QueryPerformanceFrequency(&per_second); // It cannot fail.
    return (double)reading * 1e6 / (double)per_second.QuadPart;
}

// volk has the Win32 functions only if every file that uses volk sees Windows' types.
#define LOAD(name) PFN_##name name = (PFN_##name)vkGetDeviceProcAddr(device, #name)

enum status share_memory_with_gl(VkDevice device, VkDeviceMemory memory, uint64_t bytes,
                                 unsigned object)
{
    LOAD(vkGetMemoryWin32HandleKHR);
    const VkMemoryGetWin32HandleInfoKHR export = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_GET_WIN32_HANDLE_INFO_KHR,
        .memory = memory,
        .handleType = gpu_platform.memory_type,
    };
    HANDLE handle = NULL;
    TRY(VK(vkGetMemoryWin32HandleKHR, device, &export, &handle));
    glImportMemoryWin32HandleEXT(object, bytes, GL_HANDLE_TYPE_OPAQUE_WIN32_EXT, handle);
    CloseHandle(handle);
    return STATUS_OK;
}

enum status share_semaphore_with_gl(VkDevice device, VkSemaphore semaphore, unsigned object)
{
    LOAD(vkGetSemaphoreWin32HandleKHR);
    const VkSemaphoreGetWin32HandleInfoKHR export = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_WIN32_HANDLE_INFO_KHR,
        .semaphore = semaphore,
        .handleType = gpu_platform.semaphore_type,
    };
    HANDLE handle = NULL;
    TRY(VK(vkGetSemaphoreWin32HandleKHR, device, &export, &handle));
    glImportSemaphoreWin32HandleEXT(object, GL_HANDLE_TYPE_OPAQUE_WIN32_EXT, handle);
    CloseHandle(handle);
    return STATUS_OK;
}

// WDDM sends work in batches, and cuStreamQuery sends the batch.
enum status cuda_send_queued(CUstream stream)
{
    const CUresult state = cuda.cuStreamQuery(stream);
    return state == CUDA_ERROR_NOT_READY ? STATUS_OK : cuda_check("cuStreamQuery", state);
}

const char *graphics_driver_advice(void)
{
    return "Install your GPU's driver from its maker. A GPU in TCC mode has no graphics";
}
