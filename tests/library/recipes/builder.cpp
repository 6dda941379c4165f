#include "with_builder.h"

#include "engine.h"

int main()
{
    const Wishes wishes;
    vkb::Instance instance = {VK_NULL_HANDLE, vkGetInstanceProcAddr};
    check(vkCreateInstance(&wishes.instance, nullptr, &instance.instance));
    vkb::PhysicalDeviceSelector selector = {instance};
    baton_context *context;
    VkDevice device = create_device(instance, selector, {}, {}, &context).device;
    run_frames(device, context);
    vkDestroyDevice(device, nullptr);
    vkDestroyInstance(instance.instance, nullptr);
}
