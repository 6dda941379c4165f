// An imitation of the few parts of vk-bootstrap that the recipe in docs/library.md calls. It
// enables only what it is asked for, on one queue of family 0.
#pragma once

#include <system_error>
#include <vector>

#include <vulkan/vulkan.h>

namespace vkb
{

template <typename T> struct Result {
    VkResult result;
    T contents;

    explicit operator bool() const
    {
        return result == VK_SUCCESS;
    }
    const T &value() const
    {
        return contents;
    }
    std::error_code error() const
    {
        return {result, std::generic_category()};
    }
};

struct Instance {
    VkInstance instance;
    PFN_vkGetInstanceProcAddr fp_vkGetInstanceProcAddr;
};

struct PhysicalDevice {
    VkPhysicalDevice physical_device;
    std::vector<const char *> extensions;
    VkPhysicalDeviceVulkan12Features features12;
    VkPhysicalDeviceVulkan13Features features13;
};

struct Device {
    VkDevice device;
};

struct PhysicalDeviceSelector {
    Instance instance;
    PhysicalDevice needs = {};

    PhysicalDeviceSelector &set_required_features_12(VkPhysicalDeviceVulkan12Features features)
    {
        needs.features12 = features;
        return *this;
    }
    PhysicalDeviceSelector &set_required_features_13(VkPhysicalDeviceVulkan13Features features)
    {
        needs.features13 = features;
        return *this;
    }
    PhysicalDeviceSelector &add_required_extension(const char *name)
    {
        needs.extensions.push_back(name);
        return *this;
    }
    Result<std::vector<PhysicalDevice>> select_devices() const
    {
        VkPhysicalDevice handles[8];
        uint32_t count = 8;
        const VkResult result = vkEnumeratePhysicalDevices(instance.instance, &count, handles);
        std::vector<PhysicalDevice> gpus(result == VK_SUCCESS ? count : 0, needs);
        for (size_t i = 0; i < gpus.size(); i++)
            gpus[i].physical_device = handles[i];
        return {result, gpus};
    }
};

struct DeviceBuilder {
    PhysicalDevice gpu;

    explicit DeviceBuilder(PhysicalDevice chosen) : gpu(chosen)
    {
    }
    Result<Device> build()
    {
        const float priority = 1;
        const VkDeviceQueueCreateInfo queue = {
            VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
        gpu.features12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
        gpu.features13.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES;
        gpu.features12.pNext = &gpu.features13;
        VkDeviceCreateInfo create = {};
        create.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO;
        create.pNext = &gpu.features12;
        create.queueCreateInfoCount = 1;
        create.pQueueCreateInfos = &queue;
        create.enabledExtensionCount = static_cast<uint32_t>(gpu.extensions.size());
        create.ppEnabledExtensionNames = gpu.extensions.data();
        Device device = {};
        return {vkCreateDevice(gpu.physical_device, &create, nullptr, &device.device), device};
    }
};

} // namespace vkb
