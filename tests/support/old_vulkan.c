#include "support/old_vulkan.h"

#include "base/validation.h"
#include "support/library.h"

#ifdef _WIN32
#define VALIDATES 0 // The layer comes with the Vulkan SDK, which the matrix must do without there.
#else
#define VALIDATES 1
#endif

static VkBool32 report(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                       VkDebugUtilsMessageTypeFlagsEXT type,
                       const VkDebugUtilsMessengerCallbackDataEXT *data, void *unused)
{
    (void)severity, (void)type, (void)unused;
    validation_report("Vulkan", data->pMessage);
    return VK_FALSE;
}

static void create_instance(struct instance *instance, uint32_t minor)
{
    const VkValidationFeatureEnableEXT barriers =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkInstanceCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = &(VkValidationFeaturesEXT){VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, NULL,
                                            VALIDATES, &barriers, 0, NULL},
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .apiVersion = VK_MAKE_API_VERSION(0, 1, minor, 0)},
        .enabledLayerCount = VALIDATES,
        .ppEnabledLayerNames = (const char *[]){"VK_LAYER_KHRONOS_validation"},
        .enabledExtensionCount = 1 + VALIDATES,
        .ppEnabledExtensionNames = (const char *[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                                    VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME},
    };
    const VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = report,
    };
    assert_int_equal(volkInitialize(), VK_SUCCESS);
    assert_int_equal(vkCreateInstance(&create, NULL, &instance->handle), VK_SUCCESS);
    volkLoadInstance(instance->handle);
    assert_ok(VK_CREATE(vkCreateDebugUtilsMessengerEXT, instance->handle, &messenger,
                        &instance->messenger));
}

// Each version has another kind of chain: none, one with 1.2's struct first, and one with it later.
void gpu_create_for_version(struct gpu *gpu, uint32_t minor)
{
    create_instance(&gpu->instance, minor);
    assert_baton(baton_vulkan_find_device(vkGetInstanceProcAddr, gpu->instance.handle, 0,
                                          &gpu->adapter.handle));
    vkGetPhysicalDeviceProperties(gpu->adapter.handle, &gpu->adapter.properties);

    VkPhysicalDeviceVulkan12Features features12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .bufferDeviceAddress = VK_TRUE,
    };
    const VkPhysicalDeviceVulkan13Features features13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .pNext = &features12,
        .synchronization2 = VK_TRUE,
    };
    VkDeviceCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = (const void *[]){NULL, NULL, &features12, &features13}[minor],
        .enabledExtensionCount = minor == 3, // The program's helpers call it by this name.
        .ppEnabledExtensionNames = (const char *[]){VK_KHR_SYNCHRONIZATION_2_EXTENSION_NAME},
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos =
            &(VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                       .queueCount = 1,
                                       .pQueuePriorities = &(float){1}},
    };
    const VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
    };
    baton_device_room room;
    assert_baton(baton_vulkan_add_to_device(&create, &room));
    assert_ok(VK_CREATE(vkCreateDevice, gpu->adapter.handle, &create, &gpu->device));
    vkGetDeviceQueue(gpu->device, 0, 0, &gpu->queue);
    assert_ok(VK_CREATE(vkCreateCommandPool, gpu->device, &pool, &gpu->command_pool));
}
