#include "with_hpp.h"

#include "engine.h"

int main()
{
    const Wishes wishes;
    const vk::raii::Context loader;
    const vk::raii::Instance instance(loader, wishes.instance);
    baton_context *context;
    const vk::raii::Device device =
        create_device(instance, find_gpu(instance), wishes.device, &context);
    run_frames(static_cast<VkDevice>(*device), context);
}
