#include "with_volk.h"

#include "engine.h"

int main()
{
    const Wishes wishes;
    VkInstance instance;
    check(volkInitialize());
    check(vkCreateInstance(&wishes.instance, nullptr, &instance));
    volkLoadInstance(instance);
    baton_context *context;
    VkDevice device = create_device(instance, find_gpu(instance), wishes.device, &context);
    run_frames(device, context);
    vkDestroyDevice(device, nullptr);
    vkDestroyInstance(instance, nullptr);
}
