// A semaphore that Vulkan creates, here or in another process, and CUDA imports.
#include "shared_semaphore.h"

#include <stdlib.h>

#include "context.h"
#include "error.h"
#include "platform.h"

static const char *kind_of(const baton_semaphore *semaphore)
{
    return semaphore->is_binary ? "binary" : "timeline";
}

static baton_result check_vulkan_can_share(const baton_semaphore *semaphore,
                                           const VkSemaphoreTypeCreateInfo *type)
{
    const baton_context *context = semaphore->context;
    BATON_TRY(baton_vulkan_check_shares_semaphores(context));
    if (type)
        BATON_TRY(baton_vulkan_check_has_timelines(context));
    // Without the type in the chain, the answer would be about binary semaphores.
    const VkPhysicalDeviceExternalSemaphoreInfo query = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
        .pNext = type,
        .handleType = baton_platform.semaphore_type,
    };
    VkExternalSemaphoreProperties answer = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES,
    };
    context->vk.vkGetPhysicalDeviceExternalSemaphoreProperties(context->params.physical_device,
                                                               &query, &answer);
    const VkExternalSemaphoreFeatureFlags way = semaphore->is_imported
                                                    ? VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT
                                                    : VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT;
    if (!(answer.externalSemaphoreFeatures & way))
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "Vulkan cannot share %s semaphores on this device", kind_of(semaphore));
    return BATON_OK;
}

static baton_result create_in_vulkan(baton_semaphore *semaphore, uint64_t initial_value)
{
    const baton_context *context = semaphore->context;
    const VkSemaphoreTypeCreateInfo timeline = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
        .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE,
        .initialValue = initial_value,
    };
    const VkSemaphoreTypeCreateInfo *type = semaphore->is_binary ? NULL : &timeline;
    BATON_TRY(check_vulkan_can_share(semaphore, type));

    const VkExportSemaphoreCreateInfo export = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
        .pNext = type ? type : baton_platform.binary_semaphore_rights,
        .handleTypes = baton_platform.semaphore_type,
    };
    const VkSemaphoreCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
        .pNext = semaphore->is_imported ? (const void *)type : &export,
    };
    VkSemaphore created = VK_NULL_HANDLE;
    BATON_TRY(
        BATON_VK(context, vkCreateSemaphore, context->params.device, &create, NULL, &created));
    semaphore->vulkan = created;
    return semaphore->is_imported
               ? baton_platform_import_semaphore(context, semaphore->handle, created)
               : BATON_OK;
}

static baton_result import_into_cuda(baton_semaphore *semaphore)
{
    const baton_context *context = semaphore->context;
    int has_timelines = 0;
    BATON_TRY(BATON_CU(context, cuDeviceGetAttribute, &has_timelines,
                       CU_DEVICE_ATTRIBUTE_TIMELINE_SEMAPHORE_INTEROP_SUPPORTED,
                       context->cuda_device));
    if (!has_timelines && !semaphore->is_binary)
        return BATON_FAIL(
            context, BATON_ERROR_UNSUPPORTED,
            "CUDA cannot import timeline semaphores on this device; use BATON_SEMAPHORE_BINARY");
    return baton_platform_cuda_import_semaphore(context, semaphore->handle, semaphore->is_binary,
                                                &semaphore->import);
}

static baton_result get_handle(baton_semaphore *semaphore)
{
    return semaphore->handle ? BATON_OK
                             : baton_platform_export_semaphore(
                                   semaphore->context, semaphore->vulkan, &semaphore->handle);
}

static baton_result share(baton_semaphore *semaphore, uint64_t initial_value, baton_handle imported)
{
    const baton_context *context = semaphore->context;
    if (imported)
        BATON_TRY(baton_platform_duplicate(context, imported, &semaphore->handle));
    if (context->params.device || !imported)
        BATON_TRY(create_in_vulkan(semaphore, initial_value));
    if (context->cuda_context) {
        BATON_TRY(get_handle(semaphore));
        BATON_TRY(BATON_IN_CUDA(context, import_into_cuda(semaphore)));
    }
    baton_platform_close_if_renewable(&semaphore->handle);
    baton_report_info(context, "shared a %s semaphore", kind_of(semaphore));
    return BATON_OK;
}

// Imports the semaphore, or creates a new one if `imported` is 0.
static baton_result make_semaphore(baton_context *context, const baton_semaphore_params *params,
                                   baton_handle imported, baton_semaphore **out)
{
    static const baton_semaphore_params defaults = {0};
    params = params ? params : &defaults;
    BATON_TRY(
        BATON_CHECK_KNOWN(context, params, params->flags & ~(uint64_t)BATON_SEMAPHORE_BINARY));
    const bool is_binary = params->flags & BATON_SEMAPHORE_BINARY;
    if (is_binary && params->initial_value != 0)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "a binary semaphore has no initial value");

    baton_semaphore *semaphore = calloc(1, sizeof *semaphore);
    if (!semaphore)
        return BATON_FAIL(context, BATON_ERROR_OUT_OF_MEMORY, "no host memory for a semaphore");
    semaphore->context = baton_context_retain(context);
    semaphore->is_binary = is_binary;
    semaphore->is_imported = imported != 0;
    for (int api = 0; api < 2; api++) {
        atomic_init(&semaphore->released[api], params->initial_value);
        atomic_init(&semaphore->acquired[api], params->initial_value);
    }

    const baton_result result = share(semaphore, params->initial_value, imported);
    if (result != BATON_OK)
        baton_semaphore_destroy(&semaphore);
    *out = semaphore;
    return result;
}

baton_result baton_semaphore_create(baton_context *context, const baton_semaphore_params *params,
                                    baton_semaphore **out)
{
    BATON_BEGIN(context, out, context);
    return make_semaphore(context, params, 0, out);
}

baton_result baton_semaphore_import(baton_context *context, const baton_semaphore_params *params,
                                    baton_handle handle, baton_semaphore **out)
{
    BATON_BEGIN(context, out, context);
    if (handle <= 0)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT, "there is no handle to import");
    return make_semaphore(context, params, handle, out);
}

baton_result baton_semaphore_export(baton_semaphore *semaphore, baton_handle *out)
{
    BATON_BEGIN(NULL, out, semaphore);
    const baton_context *context = semaphore->context;
    if (semaphore->is_imported)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "what was imported cannot be exported");
    BATON_TRY(get_handle(semaphore));
    const baton_result result = baton_platform_duplicate(context, semaphore->handle, out);
    baton_platform_close_if_renewable(&semaphore->handle);
    return result;
}

void baton_semaphore_destroy(baton_semaphore **handle)
{
    if (!handle || !*handle)
        return;
    baton_semaphore *semaphore = *handle;
    *handle = NULL;

    const baton_context *context = semaphore->context;
    if (semaphore->import)
        (void)BATON_IN_CUDA(context,
                            BATON_CU(context, cuDestroyExternalSemaphore, semaphore->import));
    if (semaphore->vulkan)
        context->vk.vkDestroySemaphore(context->params.device, semaphore->vulkan, NULL);
    baton_handle_close(&semaphore->handle);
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
