#include "vulkan_driver.h"

#include "context.h"
#include "error.h"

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
                          "the VkInstance has no " #name ": create it for Vulkan 1.3");
    BATON_VULKAN_INSTANCE_FUNCTIONS(X)
#undef X
    return BATON_OK;
}

baton_result baton_vulkan_driver_load_device(baton_context *context)
{
#define X(name, source)                                                                            \
    context->vk.name = (PFN_##name)context->vk.vkGetDeviceProcAddr(context->params.device, #name); \
    if (!context->vk.name)                                                                         \
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,                                        \
                          "the VkDevice has no " #name ": create it with " source);
    BATON_VULKAN_DEVICE_FUNCTIONS(X)
#undef X
    return BATON_OK;
}

void baton_vulkan_driver_load_inline(baton_context *context)
{
    context->vk.has_inline = true;
#define X(name)                                                                                    \
    context->vk.name = (PFN_##name)context->vk.vkGetDeviceProcAddr(context->params.device, #name); \
    context->vk.has_inline &= context->vk.name != NULL;
    BATON_VULKAN_INLINE_FUNCTIONS(X)
#undef X
}
