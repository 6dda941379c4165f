// A timeline semaphore that Vulkan creates and exports, and CUDA imports.
#include "timeline.h"

#include <stdlib.h>

#include "context.h"
#include "error.h"
#include "platform.h"

static baton_result check_both_apis_can_share(const baton_context *context,
                                              const VkSemaphoreTypeCreateInfo *type)
{
    // Without the type in the chain, the answer would be about binary semaphores.
    const VkPhysicalDeviceExternalSemaphoreInfo query = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
        .pNext = type,
        .handleType = baton_platform_semaphore_handle,
    };
    VkExternalSemaphoreProperties answer = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES,
    };
    context->vk.vkGetPhysicalDeviceExternalSemaphoreProperties(context->params.physical_device,
                                                               &query, &answer);
    if (!(answer.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT))
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "Vulkan cannot export timeline semaphores on this device");

    int importable = 0;
    BATON_TRY(BATON_CU(context, cuDeviceGetAttribute, &importable,
                       CU_DEVICE_ATTRIBUTE_TIMELINE_SEMAPHORE_INTEROP_SUPPORTED,
                       context->cuda_device));
    if (!importable)
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "CUDA cannot import timeline semaphores on this device");
    return BATON_OK;
}

static baton_result share(baton_timeline *timeline)
{
    const baton_context *context = timeline->context;
    const VkSemaphoreTypeCreateInfo type = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
        .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE,
        .initialValue = timeline->last_release,
    };
    BATON_TRY(check_both_apis_can_share(context, &type));

    const VkExportSemaphoreCreateInfo export = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
        .pNext = &type,
        .handleTypes = baton_platform_semaphore_handle,
    };
    const VkSemaphoreCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
        .pNext = &export,
    };
    BATON_TRY(BATON_VK(context, vkCreateSemaphore, context->params.device, &create, NULL,
                       &timeline->semaphore));

    BATON_TRY(baton_context_enter_cuda(context));
    const baton_result imported =
        baton_platform_share_timeline(context, timeline->semaphore, &timeline->import);
    BATON_TRY(baton_context_leave_cuda(context, imported));
    baton_report_info(context, "imported a timeline");
    return BATON_OK;
}

baton_result baton_timeline_create(baton_context *context, const baton_timeline_params *params,
                                   baton_timeline **out)
{
    if (out)
        *out = NULL;
    if (!context || !out)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "context and out must not be NULL");
    BATON_TRY(baton_context_check_can_share(context));
    if (params)
        BATON_TRY(BATON_CHECK_RESERVED(context, params));

    baton_timeline *timeline = calloc(1, sizeof *timeline);
    if (!timeline)
        return BATON_FAIL(context, BATON_ERROR_OUT_OF_MEMORY, "no host memory for a timeline");
    timeline->context = baton_context_retain(context);
    timeline->last_release = params ? params->initial_value : 0;

    const baton_result result = share(timeline);
    if (result != BATON_OK)
        baton_timeline_destroy(&timeline);
    *out = timeline;
    return result;
}

void baton_timeline_destroy(baton_timeline **handle)
{
    if (!handle || !*handle)
        return;
    baton_timeline *timeline = *handle;
    *handle = NULL;

    const baton_context *context = timeline->context;
    if (timeline->import && baton_context_enter_cuda(context) == BATON_OK)
        baton_context_leave_cuda(context,
                                 BATON_CU(context, cuDestroyExternalSemaphore, timeline->import));
    context->vk.vkDestroySemaphore(context->params.device, timeline->semaphore, NULL);
    baton_context_destroy(&timeline->context);
    free(timeline);
}

VkSemaphore baton_timeline_vulkan_semaphore(const baton_timeline *timeline)
{
    return timeline->semaphore;
}

CUexternalSemaphore baton_timeline_cuda_semaphore(const baton_timeline *timeline)
{
    return timeline->import;
}
