// A shader as a Vulkan pipeline. Descriptors are pushed, so there are no pools or sets to manage.
#include "gpu/draw/shader.h"
#include "gpu/vulkan/names.h"

static VkDescriptorType type_of(enum binding_kind kind)
{
    return kind == BINDS_UNIFORMS  ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
           : kind == BINDS_BUFFER  ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
           : kind == BINDS_TEXTURE ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                                   : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
}

// The stage that takes the resources and the constants.
static VkShaderStageFlagBits first_stage(const struct shader *shader)
{
    return shader->bind_point == VK_PIPELINE_BIND_POINT_COMPUTE ? VK_SHADER_STAGE_COMPUTE_BIT
                                                                : VK_SHADER_STAGE_VERTEX_BIT;
}

static enum status create_layout(const struct gpu *gpu, struct shader *shader)
{
    const struct pipeline_interface *interface = &shader->interface;
    VkDescriptorSetLayoutBinding bindings[MAX_BINDINGS];
    for (uint32_t i = 0; i < interface->binding_count; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){
            .binding = i,
            .descriptorType = type_of(interface->bindings[i]),
            .descriptorCount = 1,
            .stageFlags = first_stage(shader),
        };
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
        .bindingCount = interface->binding_count,
        .pBindings = bindings,
    };
    TRY(VK_CREATE(vkCreateDescriptorSetLayout, gpu->device, &set, &shader->set_layout));

    const VkPushConstantRange constants = {first_stage(shader), 0, interface->constant_bytes};
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &shader->set_layout,
        .pushConstantRangeCount = interface->constant_bytes > 0,
        .pPushConstantRanges = &constants,
    };
    return VK_CREATE(vkCreatePipelineLayout, gpu->device, &layout, &shader->layout);
}

static enum status create_stage(const struct gpu *gpu, struct embedded_code code,
                                VkShaderStageFlagBits kind, VkPipelineShaderStageCreateInfo *stage)
{
    *stage = (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = kind,
        .pName = "main",
    };
    const VkShaderModuleCreateInfo module = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = code.bytes,
        .pCode = code.data,
    };
    return VK_CREATE(vkCreateShaderModule, gpu->device, &module, &stage->module);
}

static enum status link_compute(const struct gpu *gpu, VkPipelineShaderStageCreateInfo stage,
                                struct shader *shader)
{
    const VkComputePipelineCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = stage,
        .layout = shader->layout,
    };
    return VK(vkCreateComputePipelines, gpu->device, VK_NULL_HANDLE, 1, &create, NULL,
              &shader->pipeline);
}

static enum status link_raster(const struct gpu *gpu, const struct raster_params *params,
                               const VkPipelineShaderStageCreateInfo stages[2],
                               struct shader *shader)
{
    const VkPipelineRenderingCreateInfo attachments = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &(VkFormat){FORMAT_INTEGERS},
        .depthAttachmentFormat = FORMAT_DEPTHS,
    };
    const VkPipelineInputAssemblyStateCreateInfo triangles = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
    };
    const VkPipelineViewportStateCreateInfo one_viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1,
    };
    const VkPipelineRasterizationStateCreateInfo culling = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = params->is_two_sided ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT,
        .lineWidth = 1,
    };
    const VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = params->samples,
    };
    const VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_LESS,
    };
    const VkPipelineColorBlendAttachmentState overwrite = {
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT,
    };
    const VkPipelineColorBlendStateCreateInfo blending = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &overwrite,
    };
    const VkDynamicState dynamic_states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                             VK_DYNAMIC_STATE_FRONT_FACE};
    const VkPipelineDynamicStateCreateInfo dynamic = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = COUNT_OF(dynamic_states),
        .pDynamicStates = dynamic_states,
    };
    const VkGraphicsPipelineCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &attachments,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &params->vertices,
        .pInputAssemblyState = &triangles,
        .pViewportState = &one_viewport,
        .pRasterizationState = &culling,
        .pMultisampleState = &samples,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blending,
        .pDynamicState = &dynamic,
        .layout = shader->layout,
    };
    return VK(vkCreateGraphicsPipelines, gpu->device, VK_NULL_HANDLE, 1, &create, NULL,
              &shader->pipeline);
}

enum status pipeline_create(const struct gpu *gpu, struct embedded_code code,
                            const struct raster_params *raster, struct shader *shader)
{
    shader->bind_point = raster ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE;
    TRY(create_layout(gpu, shader));

    VkPipelineShaderStageCreateInfo stages[2] = {0};
    enum status status = create_stage(gpu, raster ? raster->vertex_shader.spirv : code,
                                      first_stage(shader), &stages[0]);
    if (status == STATUS_OK && raster)
        status = create_stage(gpu, code, VK_SHADER_STAGE_FRAGMENT_BIT, &stages[1]);
    if (status == STATUS_OK)
        status = raster ? link_raster(gpu, raster, stages, shader)
                        : link_compute(gpu, stages[0], shader);
    vkDestroyShaderModule(gpu->device, stages[0].module, NULL);
    vkDestroyShaderModule(gpu->device, stages[1].module, NULL);
    TRY(status);
    return GPU_NAME(gpu, PIPELINE, shader->pipeline, code.name);
}

void pipeline_bind(const struct shader *shader, VkCommandBuffer commands,
                   const struct resource *resources, const void *constants)
{
    const struct pipeline_interface *interface = &shader->interface;
    VkDescriptorImageInfo images[MAX_BINDINGS];
    VkDescriptorBufferInfo buffers[MAX_BINDINGS];
    VkWriteDescriptorSet writes[MAX_BINDINGS];
    for (uint32_t i = 0; i < interface->binding_count; i++) {
        const VkImageLayout layout = resources[i].sampler ? VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL
                                                          : VK_IMAGE_LAYOUT_GENERAL;
        images[i] = (VkDescriptorImageInfo){resources[i].sampler, resources[i].image.view, layout};
        buffers[i] = (VkDescriptorBufferInfo){resources[i].buffer.handle, 0, VK_WHOLE_SIZE};
        writes[i] = (VkWriteDescriptorSet){
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstBinding = i,
            .descriptorCount = 1,
            .descriptorType = type_of(interface->bindings[i]),
            .pImageInfo = &images[i], // descriptorType selects this or pBufferInfo.
            .pBufferInfo = &buffers[i],
        };
    }
    vkCmdBindPipeline(commands, shader->bind_point, shader->pipeline);
    vkCmdPushDescriptorSetKHR(commands, shader->bind_point, shader->layout, 0,
                              interface->binding_count, writes);
    if (interface->constant_bytes > 0)
        vkCmdPushConstants(commands, shader->layout, first_stage(shader), 0,
                           interface->constant_bytes, constants);
}
