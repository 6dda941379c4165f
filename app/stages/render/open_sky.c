// For a scene that is only a picture: any depth, normals and motion are those of a still sky.
#include "stages/render/renderer.h"

static void draw(struct source *source, const struct frame *frame, struct render_target target)
{
    FOR_EACH_IMAGE (i, frame->images & PLAN_AUX_IMAGES) {
        const VkClearColorValue sky = {{i == DEPTH ? INFINITY : 0}};
        const VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
        if (source->gpu) {
            record_barrier(target.commands, USE_STORAGE, USE_COPY_TARGET);
            vkCmdClearColorImage(target.commands, target.vulkan[i].handle, VK_IMAGE_LAYOUT_GENERAL,
                                 &sky, 1, &all);
            record_barrier(target.commands, USE_COPY_TARGET, USE_ANY);
        } else {
            glClearTexImage(target.gl[i].texture, 0, GL_RGBA, GL_FLOAT, sky.float32);
        }
    }
}

const struct source_type open_sky_source = {sizeof(struct source), .draw = draw};
