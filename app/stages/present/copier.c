#include "stages/present/copier.h"

#include "gpu/vulkan/commands.h"

enum status copier_create(const struct gpu *gpu, struct spirv shader, struct pipeline *copier)
{
    const struct pipeline_interface interface = {
        .bindings = {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE},
        .binding_count = 2,
    };
    return pipeline_create_compute(gpu, &interface, shader, copier);
}

void copier_record(const struct pipeline *copier, VkCommandBuffer commands,
                   const struct gpu_image *source, const struct gpu_image *target,
                   struct extent size)
{
    const struct binding bindings[] = {{.view = source->view}, {.view = target->view}};
    record_transition(commands, target->handle, USE_DISCARD, USE_STORAGE);
    pipeline_bind(copier, commands, bindings, NULL);
    pipeline_dispatch_pixels(commands, size);
}
