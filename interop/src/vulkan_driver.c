#include "vulkan_driver.h"

#include "context.h"
#include "error.h"
#include "platform.h"

// What the functions in the table can return.
static const char *result_name(VkResult result)
{
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return "VK_ERROR_OUT_OF_HOST_MEMORY";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return "VK_ERROR_OUT_OF_DEVICE_MEMORY";
    case VK_ERROR_TOO_MANY_OBJECTS:
        return "VK_ERROR_TOO_MANY_OBJECTS";
    case VK_ERROR_INVALID_EXTERNAL_HANDLE:
        return "VK_ERROR_INVALID_EXTERNAL_HANDLE";
    case VK_ERROR_INITIALIZATION_FAILED:
        return "VK_ERROR_INITIALIZATION_FAILED";
    case VK_ERROR_DEVICE_LOST:
        return "VK_ERROR_DEVICE_LOST";
    default:
        return "an unexpected VkResult";
    }
}

baton_result baton_vulkan_check(const baton_context *context, const char *call, VkResult result)
{
    if (result == VK_SUCCESS)
        return BATON_OK;
    const bool out_of_memory =
        result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return BATON_FAIL(context, out_of_memory ? BATON_ERROR_OUT_OF_MEMORY : BATON_ERROR_VULKAN,
                      "%s failed: %s (%d)", call, result_name(result), (int)result);
}

baton_result baton_vulkan_driver_load_instance(baton_context *context)
{
    const baton_context_params *params = &context->params;
#define X(name)                                                                             \
    context->vk.name = (PFN_##name)params->get_instance_proc_addr(params->instance, #name); \
    if (!context->vk.name)                                                                  \
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,                                 \
                          "the VkInstance has no " #name ": create it for Vulkan 1.1");
    BATON_VULKAN_INSTANCE_FUNCTIONS(X)
#undef X
    return BATON_OK;
}

static PFN_vkVoidFunction find(const baton_context *context, const char *name)
{
    return context->vk.vkGetDeviceProcAddr(context->params.device, name);
}

void baton_vulkan_driver_load_device(baton_context *context)
{
    baton_vulkan_driver *vk = &context->vk;
    int missing = 0;
#define X(name) missing += !(vk->name = (PFN_##name)find(context, #name));
    BATON_VULKAN_DEVICE_FUNCTIONS(X)
    vk->has_core = missing == 0;
    missing = 0;
    BATON_VULKAN_INLINE_FUNCTIONS(X)
    vk->has_inline = missing == 0;
#undef X
    vk->vkGetImageViewHandle64NVX = (uint64_t(VKAPI_PTR *)(
        VkDevice, const VkImageViewHandleInfoNVX *))find(context, "vkGetImageViewHandle64NVX");
    vk->has_timelines = find(context, "vkWaitSemaphores") || find(context, "vkWaitSemaphoresKHR");
    vk->export_memory = find(context, baton_platform.export_memory);
    vk->export_semaphore = find(context, baton_platform.export_semaphore);
    vk->import_semaphore = find(context, baton_platform.import_semaphore);
}

static baton_result check_extension(const baton_context *context, bool is_enabled, int extension)
{
    BATON_TRY(baton_context_check_has_vulkan(context));
    if (!context->vk.has_core || !is_enabled)
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED, "the VkDevice must be created with %s",
                          context->vk.has_core ? baton_platform.extensions[extension]
                                               : "Vulkan 1.1 or later");
    return BATON_OK;
}

baton_result baton_vulkan_check_shares_memory(const baton_context *context)
{
    return check_extension(context, context->vk.export_memory, BATON_MEMORY_EXTENSION);
}

baton_result baton_vulkan_check_shares_semaphores(const baton_context *context)
{
    return check_extension(context, context->vk.export_semaphore && context->vk.import_semaphore,
                           BATON_SEMAPHORE_EXTENSION);
}

baton_result baton_vulkan_check_has_timelines(const baton_context *context)
{
    if (!context->vk.has_timelines)
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "the VkDevice has no timeline semaphores: create it with what "
                          "baton_vulkan_add_to_device adds");
    return BATON_OK;
}

baton_gpu_identity baton_vulkan_identify(const baton_context *context, VkPhysicalDevice device)
{
    VkPhysicalDeviceIDProperties ids = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
        .pNext = &ids,
    };
    context->vk.vkGetPhysicalDeviceProperties2(device, &properties);
    baton_gpu_identity identity;
    memcpy(identity.uuid, ids.deviceUUID, sizeof identity.uuid);
    memcpy(identity.driver_uuid, ids.driverUUID, sizeof identity.driver_uuid);
    memcpy(identity.name, properties.properties.deviceName, sizeof identity.name);
    return identity;
}

baton_result baton_vulkan_check_instance(const baton_context *context, VkPhysicalDevice device)
{
    static const uint8_t none[VK_UUID_SIZE] = {0};
    if (!memcmp(baton_vulkan_identify(context, device).uuid, none, sizeof none))
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "the VkInstance is for Vulkan 1.0: set VkApplicationInfo's apiVersion to "
                          "VK_API_VERSION_1_1 or later");
    return BATON_OK;
}
