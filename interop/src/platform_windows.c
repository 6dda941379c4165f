// Handles are NT handles. No import consumes one, and Vulkan exports an object only once.
#include "platform.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <vulkan/vulkan_win32.h>
#include <winternl.h>

#include "context.h"
#include "error.h"

// As in NVIDIA's samples, an export gives everyone every right. It has no name, so only a process
// that is handed its handle can use them.
static struct everyone {
    ACL list;
    ACCESS_ALLOWED_ACE entry; // Its last member is the first four bytes of the SID, S-1-1-0.
    BYTE rest_of_sid[8];
} everyone = {
    {.AclRevision = ACL_REVISION, .AclSize = sizeof(struct everyone), .AceCount = 1},
    {{ACCESS_ALLOWED_ACE_TYPE, 0, sizeof(struct everyone) - sizeof(ACL)},
     STANDARD_RIGHTS_ALL | SPECIFIC_RIGHTS_ALL,
     SID_REVISION | 1 << 8},
    {0, 0, 0, 1, SECURITY_WORLD_RID},
};
static SECURITY_DESCRIPTOR descriptor = {
    .Revision = SECURITY_DESCRIPTOR_REVISION,
    .Control = SE_DACL_PRESENT,
    .Dacl = &everyone.list,
};
static const SECURITY_ATTRIBUTES attributes = {sizeof(SECURITY_ATTRIBUTES), &descriptor, FALSE};
static OBJECT_ATTRIBUTES vmm_attributes = {
    .Length = sizeof(OBJECT_ATTRIBUTES),
    .SecurityDescriptor = &descriptor,
};

#define READ_AND_WRITE 0x80000001 // DXGI_SHARED_RESOURCE_READ and DXGI_SHARED_RESOURCE_WRITE.

static const VkExportMemoryWin32HandleInfoKHR memory_rights = {
    .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_WIN32_HANDLE_INFO_KHR,
    .pAttributes = &attributes,
    .dwAccess = READ_AND_WRITE,
};
// As in the samples, a timeline keeps Vulkan's default rights, which are sure to allow a signal.
static const VkExportSemaphoreWin32HandleInfoKHR binary_semaphore_rights = {
    .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_WIN32_HANDLE_INFO_KHR,
    .pAttributes = &attributes,
    .dwAccess = READ_AND_WRITE,
};

const baton_platform_facts baton_platform = {
    .extensions = {VK_KHR_EXTERNAL_MEMORY_WIN32_EXTENSION_NAME,
                   VK_KHR_EXTERNAL_SEMAPHORE_WIN32_EXTENSION_NAME},
    .export_memory = "vkGetMemoryWin32HandleKHR",
    .export_semaphore = "vkGetSemaphoreWin32HandleKHR",
    .import_semaphore = "vkImportSemaphoreWin32HandleKHR",
    .memory_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT,
    .semaphore_type = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_WIN32_BIT,
    .memory_rights = &memory_rights,
    .binary_semaphore_rights = &binary_semaphore_rights,
    .can_export_vmm = CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_HANDLE_SUPPORTED,
    .vmm_type = CU_MEM_HANDLE_TYPE_WIN32,
    .vmm_attributes = &vmm_attributes,
};

baton_result baton_platform_open_cuda(const baton_context *context,
                                      PFN_cuGetProcAddress_v12000 *out)
{
    // Never freed: the driver starts threads of its own.
    HMODULE driver = LoadLibraryExW(L"nvcuda.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    if (!driver)
        return BATON_FAIL(context, BATON_ERROR_NO_DRIVER,
                          "no NVIDIA driver (nvcuda.dll: Windows error %lu)", GetLastError());

    FARPROC address = GetProcAddress(driver, "cuGetProcAddress_v2");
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
        CloseHandle((HANDLE)*handle);
    *handle = 0;
}

baton_result baton_platform_duplicate(const baton_context *context, baton_handle handle,
                                      baton_handle *out)
{
    HANDLE self = GetCurrentProcess();
    HANDLE duplicate = NULL;
    if (!DuplicateHandle(self, (HANDLE)handle, self, &duplicate, 0, FALSE, DUPLICATE_SAME_ACCESS))
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "cannot duplicate a handle: Windows error %lu", GetLastError());
    *out = (baton_handle)duplicate;
    return BATON_OK;
}

void baton_platform_close_if_renewable(baton_handle *handle)
{
    (void)handle;
}

// Vulkan ------------------------------------------------------------------------------------------

baton_result baton_platform_export_memory(const baton_context *context, VkDeviceMemory memory,
                                          baton_handle *out)
{
    PFN_vkGetMemoryWin32HandleKHR get_handle =
        (PFN_vkGetMemoryWin32HandleKHR)context->vk.export_memory;
    const VkMemoryGetWin32HandleInfoKHR export = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_GET_WIN32_HANDLE_INFO_KHR,
        .memory = memory,
        .handleType = baton_platform.memory_type,
    };
    HANDLE handle = NULL;
    BATON_TRY(baton_vulkan_check(context, baton_platform.export_memory,
                                 get_handle(context->params.device, &export, &handle)));
    *out = (baton_handle)handle;
    return BATON_OK;
}

baton_result baton_platform_export_semaphore(const baton_context *context, VkSemaphore semaphore,
                                             baton_handle *out)
{
    PFN_vkGetSemaphoreWin32HandleKHR get_handle =
        (PFN_vkGetSemaphoreWin32HandleKHR)context->vk.export_semaphore;
    const VkSemaphoreGetWin32HandleInfoKHR export = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_WIN32_HANDLE_INFO_KHR,
        .semaphore = semaphore,
        .handleType = baton_platform.semaphore_type,
    };
    HANDLE handle = NULL;
    BATON_TRY(baton_vulkan_check(context, baton_platform.export_semaphore,
                                 get_handle(context->params.device, &export, &handle)));
    *out = (baton_handle)handle;
    return BATON_OK;
}

baton_result baton_platform_import_memory(const baton_context *context, baton_handle handle,
                                          VkMemoryAllocateInfo allocate, VkDeviceMemory *out)
{
    const VkImportMemoryWin32HandleInfoKHR import = {
        .sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_WIN32_HANDLE_INFO_KHR,
        .pNext = allocate.pNext,
        .handleType = baton_platform.memory_type,
        .handle = (HANDLE)handle,
    };
    allocate.pNext = &import;
    return BATON_VK(context, vkAllocateMemory, context->params.device, &allocate, NULL, out);
}

baton_result baton_platform_import_semaphore(const baton_context *context, baton_handle handle,
                                             VkSemaphore semaphore)
{
    PFN_vkImportSemaphoreWin32HandleKHR import_handle =
        (PFN_vkImportSemaphoreWin32HandleKHR)context->vk.import_semaphore;
    const VkImportSemaphoreWin32HandleInfoKHR import = {
        .sType = VK_STRUCTURE_TYPE_IMPORT_SEMAPHORE_WIN32_HANDLE_INFO_KHR,
        .semaphore = semaphore,
        .handleType = baton_platform.semaphore_type,
        .handle = (HANDLE)handle,
    };
    return baton_vulkan_check(context, baton_platform.import_semaphore,
                              import_handle(context->params.device, &import));
}

// CUDA --------------------------------------------------------------------------------------------

baton_result baton_platform_cuda_import_memory(const baton_context *context, baton_handle handle,
                                               CUDA_EXTERNAL_MEMORY_HANDLE_DESC import,
                                               CUexternalMemory *out)
{
    import.type = CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32;
    import.handle.win32.handle = (HANDLE)handle;
    return BATON_CU(context, cuImportExternalMemory, out, &import);
}

baton_result baton_platform_cuda_import_semaphore(const baton_context *context, baton_handle handle,
                                                  bool is_binary, CUexternalSemaphore *out)
{
    const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC import = {
        .type = is_binary ? CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_WIN32
                          : CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_WIN32,
        .handle.win32.handle = (HANDLE)handle,
    };
    return BATON_CU(context, cuImportExternalSemaphore, out, &import);
}

// WDDM sends work in batches, and cuStreamQuery sends the batch. On a stream that is being
// captured, that call would end the capture.
baton_result baton_platform_send_queued(const baton_context *context, CUstream stream)
{
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    BATON_TRY(BATON_CU(context, cuStreamIsCapturing, stream, &capture));
    if (capture != CU_STREAM_CAPTURE_STATUS_NONE)
        return BATON_OK;
    const CUresult state = context->cu.cuStreamQuery(stream);
    return state == CUDA_ERROR_NOT_READY ? BATON_OK
                                         : baton_cuda_check(context, "cuStreamQuery", state);
}

baton_result baton_platform_vmm_export(const baton_context *context,
                                       CUmemGenericAllocationHandle memory, baton_handle *out)
{
    HANDLE handle = NULL;
    BATON_TRY(BATON_CU(context, cuMemExportToShareableHandle, &handle, memory,
                       baton_platform.vmm_type, 0));
    *out = (baton_handle)handle;
    return BATON_OK;
}
