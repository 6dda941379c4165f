// Semaphores that can be exported and imported, which lavapipe's cannot.
#include "stand_in/vulkan/vulkan_half.h"

// Its handle is a semaphore of lavapipe's that is never used.
struct semaphore {
    struct object object;
    struct timeline *timeline;
    bool is_binary, is_exportable, was_exported;
};

static void describe(VkPhysicalDevice gpu, const VkPhysicalDeviceExternalSemaphoreInfo *query,
                     VkExternalSemaphoreProperties *out)
{
    (void)gpu;
    out->exportFromImportedHandleTypes = out->compatibleHandleTypes = query->handleType;
    out->externalSemaphoreFeatures =
        VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT | VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT;
}

// It lasts as long as the device, since an fd may be all that is left of it.
static struct timeline *timeline_new(bool is_binary, uint64_t initial_value)
{
    const VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, NULL,
                                            VK_SEMAPHORE_TYPE_TIMELINE, initial_value};
    struct timeline *timeline = OBJECT_NEW(timeline, NULL);
    timeline->device = this_device->handle;
    timeline->is_binary = is_binary;
    timeline->vulkan_user_count = 1;
    timeline->highest = timeline->initial_value = initial_value;
    MUST(vkCreateSemaphore, timeline->device,
         &(VkSemaphoreCreateInfo){VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type}, NULL,
         &timeline->real);
    return timeline;
}

void forget_timelines(void)
{
    for (struct timeline *each = OBJECT_AFTER(timeline, NULL), *next; each; each = next) {
        next = OBJECT_AFTER(timeline, each);
        if (each->device != this_device->handle)
            continue;
        LAVAPIPE(vkDestroySemaphore, each->device, each->real, NULL);
        object_free(each);
    }
}

struct timeline *timeline_behind(VkSemaphore semaphore)
{
    return OBJECT(semaphore, semaphore)->timeline;
}

static VkResult create(VkDevice device, const VkSemaphoreCreateInfo *info, void *allocator,
                       VkSemaphore *out)
{
    const VkSemaphoreTypeCreateInfo *type =
        chained(info, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    MUST(vkCreateSemaphore, device, &(VkSemaphoreCreateInfo){.sType = info->sType}, allocator, out);
    struct semaphore *semaphore = OBJECT_NEW(semaphore, NULL);
    semaphore->object.handle = (uintptr_t)*out;
    semaphore->is_binary = !type || type->semaphoreType == VK_SEMAPHORE_TYPE_BINARY;
    semaphore->is_exportable = chained(info, VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO);
    DEMAND(!chained(info, VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_WIN32_HANDLE_INFO_KHR) ==
               !(IS_WINDOWS && semaphore->is_exportable && semaphore->is_binary),
           "only a binary semaphore's NT handle is exported with rights");
    if (semaphore->is_exportable || !semaphore->is_binary)
        semaphore->timeline = timeline_new(semaphore->is_binary, type ? type->initialValue : 0);
    return VK_SUCCESS;
}

static void destroy(VkDevice device, VkSemaphore handle, void *allocator)
{
    if (!handle)
        return;
    struct timeline *timeline = timeline_behind(handle);
    if (timeline && --timeline->vulkan_user_count == 0) {
        DEMAND(timeline->cuda_import_count == 0 || !minds_leaks(),
               "CUDA's import of the semaphore must be destroyed first");
        usage_check_is_over(&(struct usage){.latest = timeline->latest_signal});
    }
    object_free(OBJECT(semaphore, handle));
    LAVAPIPE(vkDestroySemaphore, device, handle, allocator);
}

static VkResult export(VkDevice device,
                       const BY_SYSTEM(VkSemaphoreGetFdInfoKHR, VkSemaphoreGetWin32HandleInfoKHR) *
                           info,
                       system_handle *out)
{
    (void)device;
    struct semaphore *semaphore = OBJECT(semaphore, info->semaphore);
    DEMAND(!IS_WINDOWS || !semaphore->was_exported, "an NT handle is exported only once");
    semaphore->was_exported = true;
    DEMAND(semaphore->is_exportable, "it was not created for export");
    struct hold hold = hold_create(
        (struct payload){PAYLOAD_SEMAPHORE, this_device->gpu, .timeline = semaphore->timeline});
    *out = hold_export(&hold);
    hold_release(&hold);
    return VK_SUCCESS;
}

static VkResult import(VkDevice device, const BY_SYSTEM(VkImportSemaphoreFdInfoKHR,
                                                        VkImportSemaphoreWin32HandleInfoKHR) *
                                            info)
{
    (void)device;
    struct semaphore *semaphore = OBJECT(semaphore, info->semaphore);
    struct hold hold = hold_import(info->BY_SYSTEM(fd, handle));
    DEMAND(hold.payload->kind == PAYLOAD_SEMAPHORE &&
               hold.payload->timeline->is_binary == semaphore->is_binary,
           "the fd is of another kind");
    semaphore->timeline = hold.payload->timeline;
    semaphore->timeline->vulkan_user_count++;
    hold_release(&hold);
    return VK_SUCCESS;
}

static VkResult await(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout)
{
    DEMAND(info->semaphoreCount == 1, "it takes one semaphore at a time");
    const struct timeline *timeline = timeline_behind(*info->pSemaphores);
    const struct history history = *timeline_history(timeline, *info->pValues);
    if (this_device->is_lost && history.is_stuck)
        return VK_ERROR_DEVICE_LOST;

    VkSemaphoreWaitInfo own = *info;
    own.pSemaphores = &timeline->real;
    let_others_in();
    const VkResult result = LAVAPIPE(vkWaitSemaphores, device, &own, timeout);
    shut_others_out();
    if (result == VK_SUCCESS)
        host_follow(&history);
    return result;
}

static VkResult read_counter(VkDevice device, VkSemaphore handle, uint64_t *out)
{
    return LAVAPIPE(vkGetSemaphoreCounterValue, device, timeline_behind(handle)->real, out);
}

// The submits that it frees are not run.
static VkResult signal_from_host(VkDevice device, const VkSemaphoreSignalInfo *info)
{
    const struct timeline *timeline = timeline_behind(info->semaphore);
    uint64_t reached = 0;
    read_counter(device, info->semaphore, &reached);
    DEMAND(kernel_has_faulted(), "the host signals what CUDA still may");
    DEMAND(info->value > reached, "a timeline's values must rise");
    this_device->queue.history.is_stuck &= info->value < timeline->highest_awaited;

    VkSemaphoreSignalInfo own = *info;
    own.semaphore = timeline->real;
    return LAVAPIPE(vkSignalSemaphore, device, &own);
}

const struct entry semaphore_entries[] = {
    ENTRY("vkGetPhysicalDeviceExternalSemaphoreProperties", describe),
    ENTRY("vkCreateSemaphore", create),
    ENTRY("vkDestroySemaphore", destroy),
    ENTRY("vkGetSemaphore" HANDLE_IN_NAMES "KHR", export),
    ENTRY("vkImportSemaphore" HANDLE_IN_NAMES "KHR", import),
    ENTRY("vkWaitSemaphores", await),
    ENTRY("vkGetSemaphoreCounterValue", read_counter),
    ENTRY("vkSignalSemaphore", signal_from_host),
    {0},
};
