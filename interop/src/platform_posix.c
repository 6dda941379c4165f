// Handles are file descriptors. An import that succeeds consumes its fd, so each gets a duplicate.
#include "platform.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "context.h"
#include "error.h"

const baton_platform_facts baton_platform = {
    .extensions = {VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                   VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME},
    .export_memory = "vkGetMemoryFdKHR",
    .export_semaphore = "vkGetSemaphoreFdKHR",
    .import_semaphore = "vkImportSemaphoreFdKHR",
    .memory_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
    .semaphore_type = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT,
    .can_export_vmm = CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED,
    .vmm_type = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
};

baton_result baton_platform_open_cuda(const baton_context *context,
                                      PFN_cuGetProcAddress_v12000 *out)
{
    // Never closed: the driver starts threads of its own.
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!driver)
        return BATON_FAIL(context, BATON_ERROR_NO_DRIVER, "no NVIDIA driver (%s)", dlerror());

    void *address = dlsym(driver, "cuGetProcAddress_v2");
    if (!address)
        return BATON_FAIL(context, BATON_ERROR_NO_DRIVER,
                          "the NVIDIA driver is too old: 525 or later is needed");
    memcpy(out, &address, sizeof *out);
    return BATON_OK;
}

void baton_handle_close(baton_handle *handle)
{
    if (!handle)
        return;
    if (*handle > 0)
        close((int)*handle);
    *handle = 0;
}

// The duplicate is never 0, which stands for no handle, and it is closed on exec.
baton_result baton_platform_duplicate(const baton_context *context, baton_handle handle,
                                      baton_handle *out)
{
    const int fd = fcntl((int)handle, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (fd < 0)
        return BATON_FAIL(context,
                          errno == EBADF ? BATON_ERROR_INVALID_ARGUMENT : BATON_ERROR_OUT_OF_MEMORY,
                          "cannot duplicate fd %d: %s", (int)handle, strerror(errno));
    *out = fd;
    return BATON_OK;
}

// Vulkan can always export another fd, and a process may be limited to 1,024 open ones.
void baton_platform_close_if_renewable(baton_handle *handle)
{
    baton_handle_close(handle);
}

static baton_result take_exported(const baton_context *context, int fd, baton_handle *out)
{
    const baton_result result = baton_platform_duplicate(context, fd, out);
    close(fd);
    return result;
}

// Vulkan ------------------------------------------------------------------------------------------

baton_result baton_platform_export_memory(const baton_context *context, VkDeviceMemory memory,
                                          baton_handle *out)
{
    const PFN_vkGetMemoryFdKHR get_fd = (PFN_vkGetMemoryFdKHR)context->vk.export_memory;
    const VkMemoryGetFdInfoKHR export = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
        .memory = memory,
        .handleType = baton_platform.memory_type,
    };
    int fd = -1;
    BATON_TRY(baton_vulkan_check(context, baton_platform.export_memory,
                                 get_fd(context->params.device, &export, &fd)));
    return take_exported(context, fd, out);
}

baton_result baton_platform_export_semaphore(const baton_context *context, VkSemaphore semaphore,
                                             baton_handle *out)
{
    const PFN_vkGetSemaphoreFdKHR get_fd = (PFN_vkGetSemaphoreFdKHR)context->vk.export_semaphore;
    const VkSemaphoreGetFdInfoKHR export = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
        .semaphore = semaphore,
        .handleType = baton_platform.semaphore_type,
    };
    int fd = -1;
    BATON_TRY(baton_vulkan_check(context, baton_platform.export_semaphore,
                                 get_fd(context->params.device, &export, &fd)));
    return take_exported(context, fd, out);
}

// A failed import may or may not have closed its fd: CUDA does on some errors and not on others,
// and by then the number may be another thread's file. Duplicates share their status flags, so the
// fd is still ours if it follows a change to the original. Comparing inodes would not do: every
// exported fd is the same device file.
static bool is_still_ours(int duplicate, int original)
{
    const int flags = fcntl(original, F_GETFL);
    if (flags < 0 || fcntl(duplicate, F_GETFL) != flags ||
        fcntl(original, F_SETFL, flags ^ O_APPEND) < 0)
        return false;
    const bool has_followed = fcntl(duplicate, F_GETFL) == (flags ^ O_APPEND);
    fcntl(original, F_SETFL, flags);
    return has_followed;
}

static baton_result close_if_not_consumed(baton_handle duplicate, baton_handle original,
                                          baton_result import)
{
    if (import != BATON_OK && is_still_ours((int)duplicate, (int)original))
        close((int)duplicate);
    return import;
}

baton_result baton_platform_import_memory(const baton_context *context, baton_handle handle,
                                          VkMemoryAllocateInfo allocate, VkDeviceMemory *out)
{
    baton_handle fd = 0;
    BATON_TRY(baton_platform_duplicate(context, handle, &fd));
    const VkImportMemoryFdInfoKHR import = {
        .sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR,
        .pNext = allocate.pNext,
        .handleType = baton_platform.memory_type,
        .fd = (int)fd,
    };
    allocate.pNext = &import;
    return close_if_not_consumed(
        fd, handle,
        BATON_VK(context, vkAllocateMemory, context->params.device, &allocate, NULL, out));
}

baton_result baton_platform_import_semaphore(const baton_context *context, baton_handle handle,
                                             VkSemaphore semaphore)
{
    const PFN_vkImportSemaphoreFdKHR import_fd =
        (PFN_vkImportSemaphoreFdKHR)context->vk.import_semaphore;
    baton_handle fd = 0;
    BATON_TRY(baton_platform_duplicate(context, handle, &fd));
    const VkImportSemaphoreFdInfoKHR import = {
        .sType = VK_STRUCTURE_TYPE_IMPORT_SEMAPHORE_FD_INFO_KHR,
        .semaphore = semaphore,
        .handleType = baton_platform.semaphore_type,
        .fd = (int)fd,
    };
    return close_if_not_consumed(fd, handle,
                                 baton_vulkan_check(context, baton_platform.import_semaphore,
                                                    import_fd(context->params.device, &import)));
}

// CUDA --------------------------------------------------------------------------------------------

baton_result baton_platform_cuda_import_memory(const baton_context *context, baton_handle handle,
                                               CUDA_EXTERNAL_MEMORY_HANDLE_DESC import,
                                               CUexternalMemory *out)
{
    baton_handle fd = 0;
    BATON_TRY(baton_platform_duplicate(context, handle, &fd));
    import.type = CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD;
    import.handle.fd = (int)fd;
    return close_if_not_consumed(fd, handle,
                                 BATON_CU(context, cuImportExternalMemory, out, &import));
}

baton_result baton_platform_cuda_import_semaphore(const baton_context *context, baton_handle handle,
                                                  bool is_binary, CUexternalSemaphore *out)
{
    baton_handle fd = 0;
    BATON_TRY(baton_platform_duplicate(context, handle, &fd));
    // Vulkan has one handle type for both kinds of semaphore; CUDA has one for each.
    const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC import = {
        .type = is_binary ? CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD
                          : CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_FD,
        .handle.fd = (int)fd,
    };
    return close_if_not_consumed(fd, handle,
                                 BATON_CU(context, cuImportExternalSemaphore, out, &import));
}

baton_result baton_platform_send_queued(const baton_context *context, CUstream stream)
{
    (void)context, (void)stream;
    return BATON_OK;
}

baton_result baton_platform_vmm_export(const baton_context *context,
                                       CUmemGenericAllocationHandle memory, baton_handle *out)
{
    int fd = -1;
    BATON_TRY(
        BATON_CU(context, cuMemExportToShareableHandle, &fd, memory, baton_platform.vmm_type, 0));
    return take_exported(context, fd, out);
}
