#include "gpu/vulkan/pipeline.h"

#include "gpu/vulkan/commands.h"
#include "gpu/vulkan/names.h"

static VkDescriptorType type_of(enum binding_kind kind)
{
    return kind == BINDS_UNIFORMS  ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
           : kind == BINDS_BUFFER  ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
           : kind == BINDS_TEXTURE ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                                   : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
}

static VkShaderStageFlags stages_of(const struct pipeline *pipeline)
{
    return pipeline->bind_point == VK_PIPELINE_BIND_POINT_COMPUTE ? VK_SHADER_STAGE_COMPUTE_BIT
                                                                  : VK_SHADER_STAGE_VERTEX_BIT;
}

static enum status create_layout(const struct gpu *gpu, struct pipeline *pipeline)
{
    const struct pipeline_interface *interface = &pipeline->interface;
    VkDescriptorSetLayoutBinding bindings[MAX_BINDINGS];
    for (uint32_t i = 0; i < interface->binding_count; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){
            .binding = i,
            .descriptorType = type_of(interface->bindings[i]),
            .descriptorCount = 1,
            .stageFlags = stages_of(pipeline),
        };
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
        .bindingCount = interface->binding_count,
        .pBindings = bindings,
    };
    TRY(VK_CREATE(vkCreateDescriptorSetLayout, gpu->device, &set, &pipeline->set_layout));

    const VkPushConstantRange constants = {stages_of(pipeline), 0, interface->constant_bytes};
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &pipeline->set_layout,
        .pushConstantRangeCount = interface->constant_bytes > 0,
        .pPushConstantRanges = &constants,
    };
    return VK_CREATE(vkCreatePipelineLayout, gpu->device, &layout, &pipeline->layout);
}

static enum status create_stage(const struct gpu *gpu, struct spirv shader,
                                VkShaderStageFlagBits kind, VkPipelineShaderStageCreateInfo *stage)
{
    *stage = (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = kind,
        .pName = "main",
    };
    const VkShaderModuleCreateInfo module = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = shader.bytes,
        .pCode = shader.code,
    };
    return VK_CREATE(vkCreateShaderModule, gpu->device, &module, &stage->module);
}

enum status pipeline_create_compute(const struct gpu *gpu, struct spirv shader,
                                    struct pipeline *pipeline)
{
    pipeline->bind_point = VK_PIPELINE_BIND_POINT_COMPUTE;
    TRY(create_layout(gpu, pipeline));

    VkComputePipelineCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .layout = pipeline->layout,
    };
    TRY(create_stage(gpu, shader, VK_SHADER_STAGE_COMPUTE_BIT, &create.stage));
    const enum status status = VK(vkCreateComputePipelines, gpu->device, VK_NULL_HANDLE, 1, &create,
                                  NULL, &pipeline->handle);
    vkDestroyShaderModule(gpu->device, create.stage.module, NULL);
    TRY(status);
    return GPU_NAME(gpu, PIPELINE, pipeline->handle, shader.name);
}

static enum status link_raster(const struct gpu *gpu, const struct raster_params *params,
                               const VkPipelineShaderStageCreateInfo stages[2],
                               struct pipeline *pipeline)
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
        .layout = pipeline->layout,
    };
    return VK(vkCreateGraphicsPipelines, gpu->device, VK_NULL_HANDLE, 1, &create, NULL,
              &pipeline->handle);
}

enum status pipeline_create_raster(const struct gpu *gpu, struct spirv vertex,
                                   struct spirv fragment, const struct raster_params *params,
                                   struct pipeline *pipeline)
{
    pipeline->bind_point = VK_PIPELINE_BIND_POINT_GRAPHICS;
    TRY(create_layout(gpu, pipeline));

    VkPipelineShaderStageCreateInfo stages[2] = {0};
    enum status status = create_stage(gpu, vertex, VK_SHADER_STAGE_VERTEX_BIT, &stages[0]);
    if (status == STATUS_OK)
        status = create_stage(gpu, fragment, VK_SHADER_STAGE_FRAGMENT_BIT, &stages[1]);
    if (status == STATUS_OK)
        status = link_raster(gpu, params, stages, pipeline);
    vkDestroyShaderModule(gpu->device, stages[0].module, NULL);
    vkDestroyShaderModule(gpu->device, stages[1].module, NULL);
    TRY(status);
    return GPU_NAME(gpu, PIPELINE, pipeline->handle, fragment.name);
}

void pipeline_destroy(const struct gpu *gpu, struct pipeline *pipeline)
{
    vkDestroyPipeline(gpu->device, pipeline->handle, NULL);
    vkDestroyPipelineLayout(gpu->device, pipeline->layout, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, pipeline->set_layout, NULL);
    *pipeline = (struct pipeline){0};
}

void pipeline_bind(const struct pipeline *pipeline, VkCommandBuffer commands,
                   const struct binding *bindings, const void *constants)
{
    const struct pipeline_interface *interface = &pipeline->interface;
    VkDescriptorImageInfo images[MAX_BINDINGS];
    VkDescriptorBufferInfo buffers[MAX_BINDINGS];
    VkWriteDescriptorSet writes[MAX_BINDINGS];
    for (uint32_t i = 0; i < interface->binding_count; i++) {
        const VkImageLayout layout = bindings[i].sampler ? VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL
                                                         : VK_IMAGE_LAYOUT_GENERAL;
        images[i] = (VkDescriptorImageInfo){bindings[i].sampler, bindings[i].view, layout};
        buffers[i] = (VkDescriptorBufferInfo){bindings[i].buffer, 0, VK_WHOLE_SIZE};
        writes[i] = (VkWriteDescriptorSet){
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstBinding = i,
            .descriptorCount = 1,
            .descriptorType = type_of(interface->bindings[i]),
            .pImageInfo = &images[i], // The type says which of the two is read.
            .pBufferInfo = &buffers[i],
        };
    }
    vkCmdBindPipeline(commands, pipeline->bind_point, pipeline->handle);
    vkCmdPushDescriptorSetKHR(commands, pipeline->bind_point, pipeline->layout, 0,
                              interface->binding_count, writes);
    if (interface->constant_bytes > 0)
        vkCmdPushConstants(commands, pipeline->layout, stages_of(pipeline), 0,
                           interface->constant_bytes, constants);
}

void record_begin_raster(VkCommandBuffer commands, const struct gpu_image *indices,
                         const struct gpu_image *depths, struct extent size)
{
    const VkRenderingAttachmentInfo colour = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = indices->view,
        .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .clearValue.color.uint32 = {UINT32_MAX},
    };
    VkRenderingAttachmentInfo depth = colour;
    depth.imageView = depths->view;
    depth.imageLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    depth.clearValue = (VkClearValue){.depthStencil.depth = 1};
    const VkRenderingInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea.extent = {size.width, size.height},
        .layerCount = 1,
        .colorAttachmentCount = 1,
        .pColorAttachments = &colour,
        .pDepthAttachment = &depth,
    };
    const VkViewport viewport = {0, 0, (float)size.width, (float)size.height, 0, 1};
    record_transition(commands, indices->handle, USE_DISCARD, USE_COLOUR_ATTACHMENT);
    record_transition(commands, depths->handle, USE_DISCARD, USE_DEPTH_ATTACHMENT);
    vkCmdBeginRenderingKHR(commands, &rendering);
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &rendering.renderArea);
}
