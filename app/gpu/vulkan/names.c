#include "gpu/vulkan/names.h"

enum status gpu_name(const struct gpu *gpu, VkObjectType type, uint64_t handle, const char *name)
{
    const VkDebugUtilsObjectNameInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
        .objectType = type,
        .objectHandle = handle,
        .pObjectName = name,
    };
    return gpu->instance.has_debug_utils ? VK(vkSetDebugUtilsObjectNameEXT, gpu->device, &info)
                                         : STATUS_OK;
}

void gpu_label_begin(const struct gpu *gpu, VkCommandBuffer commands, const char *name)
{
    const VkDebugUtilsLabelEXT label = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
        .pLabelName = name,
    };
    if (gpu->instance.has_debug_utils)
        vkCmdBeginDebugUtilsLabelEXT(commands, &label);
}

void gpu_label_end(const struct gpu *gpu, VkCommandBuffer commands)
{
    if (gpu->instance.has_debug_utils)
        vkCmdEndDebugUtilsLabelEXT(commands);
}
