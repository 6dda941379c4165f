#include "stages/present/copier.h"

enum status copier_create(const struct gpu *gpu, struct shader_code code, struct shader *copier)
{
    const struct pipeline_interface interface = {{BINDS_SOURCE, BINDS_TARGET}, .binding_count = 2};
    return shader_create(gpu, code, interface, NULL, copier);
}

void copier_record(const struct shader *copier, VkCommandBuffer commands, struct resource source,
                   struct resource target, struct extent size)
{
    record_transition(commands, target.image.handle, USE_DISCARD, USE_STORAGE);
    shader_dispatch(copier, commands, (struct resource[]){source, target}, NULL, size);
}
