#include "renderer.h"

#include "noisy.comp.h"

#define DRAWN_COUNT DENOISED

// Vulkan requires this query before the image is created, so baton_image_adopt's own comes too
// late.
static void check_can_share_allocation(const struct vulkan *vulkan, const VkImageCreateInfo *image,
                                       VkExternalMemoryHandleTypeFlagBits export_as)
{
    const VkPhysicalDeviceExternalImageFormatInfo handle = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO,
        .handleType = export_as,
    };
    const VkPhysicalDeviceImageFormatInfo2 query = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
        .pNext = &handle,
        .format = image->format,
        .type = image->imageType,
        .tiling = image->tiling,
        .usage = image->usage,
        .flags = image->flags,
    };
    VkExternalImageFormatProperties external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES,
    };
    VkImageFormatProperties2 answer = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2,
        .pNext = &external,
    };
    const VkResult result =
        vkGetPhysicalDeviceImageFormatProperties2(vulkan->physical_device, &query, &answer);
    const VkExternalMemoryFeatureFlags features =
        external.externalMemoryProperties.externalMemoryFeatures;
    if (result != VK_SUCCESS)
        STOP(3, "the query about VkFormat %d failed: VkResult %d", (int)image->format, result);
    if (!(features & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT))
        STOP(3, "Vulkan cannot export VkFormat %d", (int)image->format);
    if (features & VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT)
        STOP(3, "this GPU exports an image only from an allocation of its own");
}

static void create_targets(const struct vulkan *vulkan, struct renderer *renderer,
                           VkExternalMemoryHandleTypeFlagBits export_as)
{
    const VkExternalMemoryImageCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
        .handleTypes = export_as,
    };
    uint32_t allowed_types = UINT32_MAX;
    for (int i = 0; i < IMAGE_COUNT; i++) {
        struct target *target = &renderer->targets[i];
        target->format = i == DEPTH ? VK_FORMAT_R32_SFLOAT : VK_FORMAT_R32G32B32A32_SFLOAT;
        const VkImageCreateInfo create = {
            .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
            .pNext = &external,
            .imageType = VK_IMAGE_TYPE_2D,
            .format = target->format,
            .extent = {renderer->size.width, renderer->size.height, 1},
            .mipLevels = 1,
            .arrayLayers = 1,
            .samples = VK_SAMPLE_COUNT_1_BIT,
            .usage = IMAGE_USAGE,
        };
        check_can_share_allocation(vulkan, &create, export_as);
        VkMemoryRequirements needs;
        VK(vkCreateImage(vulkan->device, &create, NULL, &target->image));
        vkGetImageMemoryRequirements(vulkan->device, target->image, &needs);
        target->offset = (renderer->memory_size + needs.alignment - 1) & ~(needs.alignment - 1);
        renderer->memory_size = target->offset + needs.size;
        allowed_types &= needs.memoryTypeBits;
    }

    renderer->memory_type =
        vulkan_memory_type(vulkan, allowed_types, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    const VkExportMemoryAllocateInfo export = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
        .handleTypes = export_as,
    };
    const VkMemoryAllocateInfo allocate = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = &export,
        .allocationSize = renderer->memory_size,
        .memoryTypeIndex = renderer->memory_type,
    };
    VK(vkAllocateMemory(vulkan->device, &allocate, NULL, &renderer->memory));
    for (struct target *target = renderer->targets; target < renderer->targets + IMAGE_COUNT;
         target++) {
        VK(vkBindImageMemory(vulkan->device, target->image, renderer->memory, target->offset));
        target->view = vulkan_view(vulkan, target->image, target->format);
    }
}

static void create_descriptors(VkDevice device, struct renderer *renderer)
{
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    VkDescriptorSetLayoutBinding bindings[DRAWN_COUNT];
    VkDescriptorImageInfo images[DRAWN_COUNT];
    for (uint32_t i = 0; i < DRAWN_COUNT; i++) {
        bindings[i] = (VkDescriptorSetLayoutBinding){i, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
        images[i] =
            (VkDescriptorImageInfo){NULL, renderer->targets[i].view, VK_IMAGE_LAYOUT_GENERAL};
    }
    const VkDescriptorSetLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = DRAWN_COUNT,
        .pBindings = bindings,
    };
    const VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){type, DRAWN_COUNT},
    };
    VK(vkCreateDescriptorSetLayout(device, &layout, NULL, &renderer->set_layout));
    VK(vkCreateDescriptorPool(device, &pool, NULL, &renderer->descriptor_pool));

    const VkDescriptorSetAllocateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = renderer->descriptor_pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &renderer->set_layout,
    };
    VK(vkAllocateDescriptorSets(device, &set, &renderer->set));
    const VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = renderer->set,
        .descriptorCount = DRAWN_COUNT,
        .descriptorType = type,
        .pImageInfo = images,
    };
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

static void create_pipeline(const struct vulkan *vulkan, struct renderer *renderer)
{
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &renderer->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges =
            &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(uint32_t)},
    };
    VK(vkCreatePipelineLayout(vulkan->device, &layout, NULL, &renderer->layout));
    const VkComputePipelineCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage.stage = VK_SHADER_STAGE_COMPUTE_BIT,
        .stage.module = vulkan_shader(vulkan, noisy_comp, sizeof noisy_comp),
        .stage.pName = "main",
        .layout = renderer->layout,
    };
    VK(vkCreateComputePipelines(vulkan->device, NULL, 1, &create, NULL, &renderer->pipeline));
    vkDestroyShaderModule(vulkan->device, create.stage.module, NULL);
}

struct renderer renderer_create(const struct vulkan *vulkan, VkExtent2D size,
                                VkExternalMemoryHandleTypeFlagBits export_as)
{
    struct renderer renderer = {.size = size};
    create_targets(vulkan, &renderer, export_as);
    create_descriptors(vulkan->device, &renderer);
    create_pipeline(vulkan, &renderer);
    return renderer;
}

void renderer_destroy(const struct vulkan *vulkan, struct renderer *renderer)
{
    vkDestroyPipeline(vulkan->device, renderer->pipeline, NULL);
    vkDestroyPipelineLayout(vulkan->device, renderer->layout, NULL);
    vkDestroyDescriptorPool(vulkan->device, renderer->descriptor_pool, NULL);
    vkDestroyDescriptorSetLayout(vulkan->device, renderer->set_layout, NULL);
    for (int i = 0; i < IMAGE_COUNT; i++) {
        vkDestroyImageView(vulkan->device, renderer->targets[i].view, NULL);
        vkDestroyImage(vulkan->device, renderer->targets[i].image, NULL);
    }
    vkFreeMemory(vulkan->device, renderer->memory, NULL);
}

void renderer_record(const struct renderer *renderer, VkCommandBuffer commands, uint32_t frame)
{
    for (int i = 0; i < DRAWN_COUNT; i++)
        record_discard(commands, renderer->targets[i].image);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, renderer->pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, renderer->layout, 0, 1,
                            &renderer->set, 0, NULL);
    vkCmdPushConstants(commands, renderer->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof frame,
                       &frame);
    vkCmdDispatch(commands, (renderer->size.width + 7) / 8, (renderer->size.height + 7) / 8, 1);
}
