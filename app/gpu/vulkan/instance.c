#include "gpu/vulkan/instance.h"

#include <string.h>

#include "base/validation.h"
#include "gpu/platform.h"

#define MAX_EXTENSIONS 16
#define MAX_OFFERED_EXTENSIONS 128

static bool is_false_alarm(const char *id)
{
    static const char *const false_alarms[] = {
        // A present needs every signal that it depends on to be submitted first. CUDA's is, but the
        // layer cannot see it.
        "VUID-vkQueuePresentKHR-pWaitSemaphores-03268",
        // The window can change size between the query of its size and creating the swapchain.
        "VUID-VkSwapchainCreateInfoKHR-imageExtent-01274",
        "VUID-VkSwapchainCreateInfoKHR-pNext-07781",
    };
    for (size_t i = 0; id && i < COUNT_OF(false_alarms); i++) {
        if (strcmp(id, false_alarms[i]) == 0)
            return true;
    }
    return false;
}

static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT type,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                 void *user_data)
{
    (void)severity, (void)type, (void)user_data;
    if (!is_false_alarm(data->pMessageIdName))
        validation_report("Vulkan", data->pMessage);
    return VK_FALSE;
}

// General messages are left out: they are the loader's remarks on drivers that are not in use.
static const VkDebugUtilsMessengerCreateInfoEXT messenger_settings = {
    .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
    .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
    .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                   VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
    .pfnUserCallback = on_message,
};

static const VkValidationFeatureEnableEXT check_barriers =
    VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;

static const VkValidationFeaturesEXT validation_settings = {
    .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
    .pNext = &messenger_settings, // Covers the instance's own creation and destruction.
    .enabledValidationFeatureCount = 1,
    .pEnabledValidationFeatures = &check_barriers,
};

static bool offers(const char *extension)
{
    VkExtensionProperties offered[MAX_OFFERED_EXTENSIONS];
    uint32_t count = MAX_OFFERED_EXTENSIONS;
    if (vkEnumerateInstanceExtensionProperties(NULL, &count, offered) < VK_SUCCESS)
        return false; // Creating the instance will say what is wrong.
    for (uint32_t i = 0; i < count; i++) {
        if (!strcmp(offered[i].extensionName, extension))
            return true;
    }
    return false;
}

enum status instance_create(struct instance *instance, const struct instance_params *params)
{
    if (volkInitialize() != VK_SUCCESS)
        return FAIL(STATUS_UNAVAILABLE, "no Vulkan loader: install libvulkan1. %s",
                    graphics_driver_advice());

    const char *extensions[MAX_EXTENSIONS];
    const char *layer = "VK_LAYER_KHRONOS_validation";
    const VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pApplicationName = "Baton",
        .apiVersion = VK_API_VERSION_1_3,
    };
    VkInstanceCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
        .ppEnabledExtensionNames = extensions,
        .ppEnabledLayerNames = &layer,
    };
    instance->has_debug_utils = params->validate || offers(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    if (instance->has_debug_utils)
        extensions[create.enabledExtensionCount++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    if (params->validate) {
        create.pNext = &validation_settings;
        create.enabledLayerCount = 1;
        extensions[create.enabledExtensionCount++] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;
    }
    if (create.enabledExtensionCount + params->window_extension_count > MAX_EXTENSIONS)
        return FAIL(STATUS_FAILED, "the window system needs too many Vulkan extensions");
    for (uint32_t i = 0; i < params->window_extension_count; i++)
        extensions[create.enabledExtensionCount++] = params->window_extensions[i];

    VkInstance handle = VK_NULL_HANDLE;
    const VkResult result = vkCreateInstance(&create, NULL, &handle);
    if (result == VK_ERROR_LAYER_NOT_PRESENT && params->validate)
        return FAIL(STATUS_UNAVAILABLE, "--validate needs vulkan-validationlayers installed");
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        return FAIL(STATUS_UNAVAILABLE, "no Vulkan driver. %s", graphics_driver_advice());
    TRY(vk_check("vkCreateInstance", result));
    instance->handle = handle;
    // The functions are the loader's own, which serve every instance and device. Loading them for a
    // headless instance would clear the surface functions, which another view may be using.
    if (params->window_extension_count > 0 || !vkDestroySurfaceKHR)
        volkLoadInstance(handle);

    if (params->validate)
        TRY(VK_CREATE(vkCreateDebugUtilsMessengerEXT, handle, &messenger_settings,
                      &instance->messenger));
    return STATUS_OK;
}

void instance_destroy(struct instance *instance)
{
    if (instance->messenger)
        vkDestroyDebugUtilsMessengerEXT(instance->handle, instance->messenger, NULL);
    if (instance->handle)
        vkDestroyInstance(instance->handle, NULL);
    *instance = (struct instance){0};
}
