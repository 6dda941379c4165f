#include "renderer.h"

#include "mesh.frag.h"
#include "mesh.vert.h"

static const VkFormat format = VK_FORMAT_R8_UNORM;
static const VkRect2D whole = {.extent = {SIDE, SIDE}};

static void create_target(const struct vulkan *vulkan, struct renderer *renderer)
{
    const VkImageCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {SIDE, SIDE, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
    };
    VkMemoryRequirements needs;
    VK(vkCreateImage(vulkan->device, &create, NULL, &renderer->image));
    vkGetImageMemoryRequirements(vulkan->device, renderer->image, &needs);
    const VkMemoryAllocateInfo allocate = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size,
        .memoryTypeIndex =
            vulkan_memory_type(vulkan, needs.memoryTypeBits, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT),
    };
    VK(vkAllocateMemory(vulkan->device, &allocate, NULL, &renderer->memory));
    VK(vkBindImageMemory(vulkan->device, renderer->image, renderer->memory, 0));
    renderer->view = vulkan_view(vulkan, renderer->image, format);
}

static void create_pipeline(VkDevice device, const VkPipelineShaderStageCreateInfo stages[2],
                            struct renderer *renderer)
{
    const VkPipelineRenderingCreateInfo attachments = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &format,
    };
    const VkPipelineVertexInputStateCreateInfo vertices = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions =
            &(VkVertexInputBindingDescription){.stride = 2 * sizeof(float)},
        .vertexAttributeDescriptionCount = 1,
        .pVertexAttributeDescriptions =
            &(VkVertexInputAttributeDescription){.format = VK_FORMAT_R32G32_SFLOAT},
    };
    const VkPipelineInputAssemblyStateCreateInfo strip = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
    };
    const VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &(VkViewport){0, 0, SIDE, SIDE, 0, 1},
        .scissorCount = 1,
        .pScissors = &whole,
    };
    const VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .lineWidth = 1,
    };
    const VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
    };
    const VkPipelineColorBlendStateCreateInfo blending = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments =
            &(VkPipelineColorBlendAttachmentState){.colorWriteMask = VK_COLOR_COMPONENT_R_BIT},
    };
    const VkGraphicsPipelineCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &attachments,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &vertices,
        .pInputAssemblyState = &strip,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &samples,
        .pColorBlendState = &blending,
        .layout = renderer->layout,
    };
    VK(vkCreateGraphicsPipelines(device, NULL, 1, &create, NULL, &renderer->pipeline));
}

static VkPipelineShaderStageCreateInfo stage_of(VkShaderStageFlagBits stage, VkShaderModule module)
{
    return (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = stage,
        .module = module,
        .pName = "main",
    };
}

struct renderer renderer_create(const struct vulkan *vulkan)
{
    struct renderer renderer = {0};
    const VkPipelineLayoutCreateInfo empty = {.sType =
                                                  VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
    const VkPipelineShaderStageCreateInfo stages[] = {
        stage_of(VK_SHADER_STAGE_VERTEX_BIT, vulkan_shader(vulkan, mesh_vert, sizeof mesh_vert)),
        stage_of(VK_SHADER_STAGE_FRAGMENT_BIT, vulkan_shader(vulkan, mesh_frag, sizeof mesh_frag)),
    };
    create_target(vulkan, &renderer);
    VK(vkCreatePipelineLayout(vulkan->device, &empty, NULL, &renderer.layout));
    create_pipeline(vulkan->device, stages, &renderer);
    vkDestroyShaderModule(vulkan->device, stages[0].module, NULL);
    vkDestroyShaderModule(vulkan->device, stages[1].module, NULL);
    return renderer;
}

void renderer_destroy(const struct vulkan *vulkan, struct renderer *renderer)
{
    vkDestroyPipeline(vulkan->device, renderer->pipeline, NULL);
    vkDestroyPipelineLayout(vulkan->device, renderer->layout, NULL);
    vkDestroyImageView(vulkan->device, renderer->view, NULL);
    vkDestroyImage(vulkan->device, renderer->image, NULL);
    vkFreeMemory(vulkan->device, renderer->memory, NULL);
}

void renderer_record(const struct renderer *renderer, VkCommandBuffer commands, VkBuffer vertices,
                     uint32_t count)
{
    const VkRenderingAttachmentInfo target = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = renderer->view,
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
    };
    const VkRenderingInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea = whole,
        .layerCount = 1,
        .colorAttachmentCount = 1,
        .pColorAttachments = &target,
    };
    record_discard(commands, renderer->image);
    vkCmdBeginRendering(commands, &rendering);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, renderer->pipeline);
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices, &(VkDeviceSize){0});
    vkCmdDraw(commands, count, 1, 0, 0);
    vkCmdEndRendering(commands);
}
