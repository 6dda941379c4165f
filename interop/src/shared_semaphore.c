// A timeline semaphore that Vulkan creates and exports, and CUDA imports.
#include "shared_semaphore.h"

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

static baton_result share(baton_semaphore *semaphore, uint64_t initial_value)
{
    const baton_context *context = semaphore->context;
    const VkSemaphoreTypeCreateInfo type = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
        .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE,
        .initialValue = initial_value,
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
    VkSemaphore created = VK_NULL_HANDLE;
    BATON_TRY(
        BATON_VK(context, vkCreateSemaphore, context->params.device, &create, NULL, &created));
    semaphore->vulkan = created;

    BATON_TRY(baton_context_enter_cuda(context));
    const baton_result imported =
        baton_platform_share_timeline(context, semaphore->vulkan, &semaphore->import);
    BATON_TRY(baton_context_leave_cuda(context, imported));
    baton_report_info(context, "imported a timeline semaphore");
    return BATON_OK;
}

baton_result baton_semaphore_create(baton_context *context, const baton_semaphore_params *params,
                                    baton_semaphore **out)
{
    if (out)
        *out = NULL;
    if (!context || !out)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "context and out must not be NULL");
    BATON_TRY(baton_context_check_can_share(context));
    if (params)
        BATON_TRY(BATON_CHECK_KNOWN(context, params, 0));

    baton_semaphore *semaphore = calloc(1, sizeof *semaphore);
    if (!semaphore)
        return BATON_FAIL(context, BATON_ERROR_OUT_OF_MEMORY, "no host memory for a semaphore");
    semaphore->context = baton_context_retain(context);
    const uint64_t initial_value = params ? params->initial_value : 0;
    for (int api = 0; api < 2; api++) {
        atomic_init(&semaphore->released[api], initial_value);
        atomic_init(&semaphore->acquired[api], initial_value);
    }

    const baton_result result = share(semaphore, initial_value);
    if (result != BATON_OK)
        baton_semaphore_destroy(&semaphore);
    *out = semaphore;
    return result;
}

void baton_semaphore_destroy(baton_semaphore **handle)
{
    if (!handle || !*handle)
        return;
    baton_semaphore *semaphore = *handle;
    *handle = NULL;

    const baton_context *context = semaphore->context;
    if (semaphore->import && baton_context_enter_cuda(context) == BATON_OK)
        baton_context_leave_cuda(context,
                                 BATON_CU(context, cuDestroyExternalSemaphore, semaphore->import));
    context->vk.vkDestroySemaphore(context->params.device, semaphore->vulkan, NULL);
    baton_context_destroy(&semaphore->context);
    free(semaphore);
}

VkSemaphore baton_semaphore_vulkan_handle(const baton_semaphore *semaphore)
{
    return semaphore->vulkan;
}

CUexternalSemaphore baton_semaphore_cuda_handle(const baton_semaphore *semaphore)
{
    return semaphore->import;
}
