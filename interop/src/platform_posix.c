#include "platform.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "context.h"
#include "error.h"

const VkExternalMemoryHandleTypeFlagBits baton_platform_memory_handle =
    VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
const VkExternalSemaphoreHandleTypeFlagBits baton_platform_semaphore_handle =
    VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;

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

// A successful import consumes its fd. A failed one closes it on some errors and not on others, and
// by then the number may be another thread's file. A duplicate, taken beforehand, tells which.
typedef struct offered_fd {
    int fd;
    int witness;
} offered_fd;

static baton_result take_witness(const baton_context *context, offered_fd *offer)
{
    offer->witness = fcntl(offer->fd, F_DUPFD_CLOEXEC, 0);
    if (offer->witness >= 0)
        return BATON_OK;
    const int cause = errno;
    close(offer->fd);
    return BATON_FAIL(context, BATON_ERROR_OUT_OF_MEMORY, "cannot duplicate an exported fd: %s",
                      strerror(cause));
}

// Duplicates share their status flags, so the fd is still ours if it follows a change to the
// witness. Comparing inodes would not do: every exported fd is the same device file.
static bool is_still_ours(const offered_fd *offer)
{
    const int flags = fcntl(offer->witness, F_GETFL);
    if (flags < 0 || fcntl(offer->fd, F_GETFL) != flags ||
        fcntl(offer->witness, F_SETFL, flags ^ O_APPEND) < 0)
        return false;
    return fcntl(offer->fd, F_GETFL) == (flags ^ O_APPEND);
}

static baton_result settle(const offered_fd *offer, baton_result import)
{
    if (import != BATON_OK && is_still_ours(offer))
        close(offer->fd);
    close(offer->witness);
    return import;
}

baton_result baton_platform_share_memory(const baton_context *context, VkDeviceMemory memory,
                                         VkDeviceSize size, CUexternalMemory *out)
{
    const VkMemoryGetFdInfoKHR export = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
        .memory = memory,
        .handleType = baton_platform_memory_handle,
    };
    offered_fd offer;
    BATON_TRY(BATON_VK(context, vkGetMemoryFdKHR, context->params.device, &export, &offer.fd));
    BATON_TRY(take_witness(context, &offer));

    const CUDA_EXTERNAL_MEMORY_HANDLE_DESC import = {
        .type = CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD,
        .handle.fd = offer.fd,
        .size = size,
        .flags = CUDA_EXTERNAL_MEMORY_DEDICATED,
    };
    return settle(&offer, BATON_CU(context, cuImportExternalMemory, out, &import));
}

baton_result baton_platform_share_timeline(const baton_context *context, VkSemaphore semaphore,
                                           CUexternalSemaphore *out)
{
    const VkSemaphoreGetFdInfoKHR export = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
        .semaphore = semaphore,
        .handleType = baton_platform_semaphore_handle,
    };
    offered_fd offer;
    BATON_TRY(BATON_VK(context, vkGetSemaphoreFdKHR, context->params.device, &export, &offer.fd));
    BATON_TRY(take_witness(context, &offer));

    // Vulkan has one handle type for both kinds of semaphore; CUDA has one for each.
    const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC import = {
        .type = CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_FD,
        .handle.fd = offer.fd,
    };
    return settle(&offer, BATON_CU(context, cuImportExternalSemaphore, out, &import));
}
