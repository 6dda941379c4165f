// A renderer as people have them: Vulkan 1.1, render passes and vkQueueSubmit, and no word of CUDA.
// add_cuda.diff gives it a CUDA pass. It writes its last frame's colour and depth to frame.bin.
//
// usage: engine MINOR_VERSION WIDTH HEIGHT COLOUR_FORMAT DEPTH_FORMAT PANE_DEPTH
#include <stdio.h>
#include <stdlib.h>

#include "settings.h"

#include "scene.frag.h"
#include "scene.vert.h"

#define DIE(message) (fprintf(stderr, "%s\n", message), exit(1))
#define VK(call) ((call) >= VK_SUCCESS ? (void)0 : DIE(#call))
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

#define FRAMES 3
#define TRIANGLES 60

static struct settings settings;
static VkInstance instance;
static VkPhysicalDevice gpu;
static VkDevice device;
static VkQueue queue;
static VkCommandPool pool;
static VkCommandBuffer scene_commands, late_commands;
static VkFence fence;
static VkRenderPass scene_pass, late_pass;
static VkFramebuffer framebuffer;
static VkPipelineLayout pipeline_layout;
static VkPipeline pipeline;
static VkBuffer readback;
static VkDeviceMemory readback_memory;

static struct target {
    VkImageAspectFlags aspect;
    VkImageLayout layout; // Between the two passes.
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
} targets[2] = {
    {VK_IMAGE_ASPECT_COLOR_BIT, .layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
    {VK_IMAGE_ASPECT_DEPTH_BIT, .layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL},
};

static void create_device(void)
{
    const VkApplicationInfo application = {
        TYPE(APPLICATION_INFO), .apiVersion = VK_MAKE_API_VERSION(0, 1, settings.minor_version, 0)};
    const VkInstanceCreateInfo info = {TYPE(INSTANCE_CREATE_INFO),
                                       .pApplicationInfo = &application};
    VK(vkCreateInstance(&info, NULL, &instance));
    VK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &gpu));

    const VkDeviceQueueCreateInfo first_queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                                 .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo create = {TYPE(DEVICE_CREATE_INFO), .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &first_queue};
    VK(vkCreateDevice(gpu, &create, NULL, &device));
    vkGetDeviceQueue(device, 0, 0, &queue);

    const VkCommandPoolCreateInfo resettable = {
        TYPE(COMMAND_POOL_CREATE_INFO), .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    VK(vkCreateCommandPool(device, &resettable, NULL, &pool));
    const VkCommandBufferAllocateInfo one = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                             .commandPool = pool, .commandBufferCount = 1};
    VK(vkAllocateCommandBuffers(device, &one, &scene_commands));
    VK(vkAllocateCommandBuffers(device, &one, &late_commands));
    VK(vkCreateFence(device, &(VkFenceCreateInfo){TYPE(FENCE_CREATE_INFO)}, NULL, &fence));
}

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags wanted)
{
    VkPhysicalDeviceMemoryProperties types;
    VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size};
    VkDeviceMemory memory;
    vkGetPhysicalDeviceMemoryProperties(gpu, &types);
    while (!(needs.memoryTypeBits >> info.memoryTypeIndex & 1) ||
           (types.memoryTypes[info.memoryTypeIndex].propertyFlags & wanted) != wanted) {
        if (++info.memoryTypeIndex == types.memoryTypeCount)
            DIE("no memory type suits");
    }
    VK(vkAllocateMemory(device, &info, NULL, &memory));
    return memory;
}

static void create_target(int index, VkFormat format, VkImageUsageFlags usage)
{
    struct target *target = &targets[index];
    const VkExtent2D size = settings.size;
    const VkImageCreateInfo create = {TYPE(IMAGE_CREATE_INFO),
                                      .imageType = VK_IMAGE_TYPE_2D,
                                      .format = format,
                                      .extent = {size.width, size.height, 1},
                                      .mipLevels = 1,
                                      .arrayLayers = 1,
                                      .samples = VK_SAMPLE_COUNT_1_BIT,
                                      .usage = usage};
    VkMemoryRequirements needs;
    VK(vkCreateImage(device, &create, NULL, &target->image));
    vkGetImageMemoryRequirements(device, target->image, &needs);
    target->memory = allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    VK(vkBindImageMemory(device, target->image, target->memory, 0));

    const VkImageViewCreateInfo view = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = target->image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format,
                                        .subresourceRange = {target->aspect, 0, 1, 0, 1}};
    VK(vkCreateImageView(device, &view, NULL, &target->view));
}

// The scene's pass clears the targets. The late one draws over them, and leaves them to be read.
static VkRenderPass create_pass(VkAttachmentLoadOp load)
{
    const int is_late = load == VK_ATTACHMENT_LOAD_OP_LOAD;
    VkAttachmentDescription attachments[2];
    VkAttachmentReference references[2];
    for (uint32_t i = 0; i < 2; i++) {
        references[i] = (VkAttachmentReference){i, targets[i].layout};
        attachments[i] = (VkAttachmentDescription){
            .format = i == 0 ? settings.colour : settings.depth,
            .samples = VK_SAMPLE_COUNT_1_BIT,
            .loadOp = load,
            .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
            .initialLayout = is_late ? targets[i].layout : VK_IMAGE_LAYOUT_UNDEFINED,
            .finalLayout = is_late ? VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL : targets[i].layout,
        };
    }
    const VkSubpassDescription subpass = {.colorAttachmentCount = 1,
                                          .pColorAttachments = &references[0],
                                          .pDepthStencilAttachment = &references[1]};
    const VkPipelineStageFlags drawing = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkAccessFlags any = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    const VkSubpassDependency ends[] = {{VK_SUBPASS_EXTERNAL, 0, all, drawing, any, any, 0},
                                        {0, VK_SUBPASS_EXTERNAL, drawing, all, any, any, 0}};
    const VkRenderPassCreateInfo create = {TYPE(RENDER_PASS_CREATE_INFO), .attachmentCount = 2,
                                           .pAttachments = attachments,   .subpassCount = 1,
                                           .pSubpasses = &subpass,        .dependencyCount = 2,
                                           .pDependencies = ends};
    VkRenderPass pass;
    VK(vkCreateRenderPass(device, &create, NULL, &pass));
    return pass;
}

static VkPipelineShaderStageCreateInfo load_shader(VkShaderStageFlagBits stage,
                                                   const uint32_t *code, size_t bytes)
{
    VkPipelineShaderStageCreateInfo out = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = stage,
                                           .pName = "main"};
    const VkShaderModuleCreateInfo create = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = bytes,
                                             .pCode = code};
    VK(vkCreateShaderModule(device, &create, NULL, &out.module));
    return out;
}

static void create_pipeline(void)
{
    const VkPushConstantRange constant = {VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(float)};
    const VkPipelineLayoutCreateInfo layout = {TYPE(PIPELINE_LAYOUT_CREATE_INFO),
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &constant};
    VK(vkCreatePipelineLayout(device, &layout, NULL, &pipeline_layout));

    const VkPipelineShaderStageCreateInfo stages[] = {
        load_shader(VK_SHADER_STAGE_VERTEX_BIT, scene_vert, sizeof scene_vert),
        load_shader(VK_SHADER_STAGE_FRAGMENT_BIT, scene_frag, sizeof scene_frag),
    };
    const VkViewport whole = {0, 0, (float)settings.size.width, (float)settings.size.height, 0, 1};
    const VkPipelineVertexInputStateCreateInfo vertices = {
        TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport = {
        TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1, .pViewports = &whole,
        .scissorCount = 1, .pScissors = &(VkRect2D){.extent = settings.size}};
    const VkPipelineRasterizationStateCreateInfo raster = {
        TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples = {
        TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth = {
        TYPE(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO), .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE, .depthCompareOp = VK_COMPARE_OP_LESS};
    const VkPipelineColorBlendStateCreateInfo blend = {
        TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1,
        .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}};
    const VkGraphicsPipelineCreateInfo create = {TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
                                                 .stageCount = 2,
                                                 .pStages = stages,
                                                 .pVertexInputState = &vertices,
                                                 .pInputAssemblyState = &assembly,
                                                 .pViewportState = &viewport,
                                                 .pRasterizationState = &raster,
                                                 .pMultisampleState = &samples,
                                                 .pDepthStencilState = &depth,
                                                 .pColorBlendState = &blend,
                                                 .layout = pipeline_layout,
                                                 .renderPass = scene_pass};
    VK(vkCreateGraphicsPipelines(device, NULL, 1, &create, NULL, &pipeline));
    vkDestroyShaderModule(device, stages[0].module, NULL);
    vkDestroyShaderModule(device, stages[1].module, NULL);
}

// Each target has this much of the read-back buffer.
static size_t target_bytes(void)
{
    return sizeof(uint32_t) * settings.size.width * settings.size.height;
}

static void create_all(void)
{
    create_device();
    create_target(0, settings.colour,
                  VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    create_target(1, settings.depth,
                  VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    scene_pass = create_pass(VK_ATTACHMENT_LOAD_OP_CLEAR);
    late_pass = create_pass(VK_ATTACHMENT_LOAD_OP_LOAD);
    const VkFramebufferCreateInfo both = {TYPE(FRAMEBUFFER_CREATE_INFO),
                                          .renderPass = scene_pass,
                                          .attachmentCount = 2,
                                          .pAttachments =
                                              (VkImageView[]){targets[0].view, targets[1].view},
                                          .width = settings.size.width,
                                          .height = settings.size.height,
                                          .layers = 1};
    VK(vkCreateFramebuffer(device, &both, NULL, &framebuffer));
    create_pipeline();

    const VkBufferCreateInfo buffer = {TYPE(BUFFER_CREATE_INFO), .size = 2 * target_bytes(),
                                       .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkMemoryRequirements needs;
    VK(vkCreateBuffer(device, &buffer, NULL, &readback));
    vkGetBufferMemoryRequirements(device, readback, &needs);
    readback_memory =
        allocate(needs, VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    VK(vkBindBufferMemory(device, readback, readback_memory, 0));
}

static void record_pass(VkCommandBuffer commands, VkRenderPass pass, float pane_depth,
                        uint32_t triangles)
{
    const VkClearValue clears[] = {{.color = {{0.25f, 0.5f, 1, 1}}}, {.depthStencil.depth = 1}};
    const VkRenderPassBeginInfo begin = {TYPE(RENDER_PASS_BEGIN_INFO),
                                         .renderPass = pass,
                                         .framebuffer = framebuffer,
                                         .renderArea.extent = settings.size,
                                         .clearValueCount = pass == scene_pass ? 2 : 0,
                                         .pClearValues = clears};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdPushConstants(commands, pipeline_layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof pane_depth,
                       &pane_depth);
    vkCmdDraw(commands, 3 * triangles, 1, 0, 0);
    vkCmdEndRenderPass(commands);
}

static void record_readback(VkCommandBuffer commands)
{
    for (int i = 0; i < 2; i++) {
        const VkBufferImageCopy all = {
            .bufferOffset = i * target_bytes(),
            .imageSubresource = {targets[i].aspect, 0, 0, 1},
            .imageExtent = {settings.size.width, settings.size.height, 1}};
        vkCmdCopyImageToBuffer(commands, targets[i].image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                               readback, 1, &all);
    }
    const VkMemoryBarrier to_host = {TYPE(MEMORY_BARRIER),
                                     .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &to_host, 0, NULL, 0, NULL);
}

static void draw_frame(uint32_t frame)
{
    const VkCommandBufferBeginInfo begin = {TYPE(COMMAND_BUFFER_BEGIN_INFO)};
    VkSubmitInfo scene = {TYPE(SUBMIT_INFO), .commandBufferCount = 1,
                          .pCommandBuffers = &scene_commands};
    VkSubmitInfo late = {TYPE(SUBMIT_INFO), .commandBufferCount = 1,
                         .pCommandBuffers = &late_commands};

    VK(vkBeginCommandBuffer(scene_commands, &begin));
    record_pass(scene_commands, scene_pass, -1, TRIANGLES + frame);
    VK(vkEndCommandBuffer(scene_commands));
    VK(vkQueueSubmit(queue, 1, &scene, VK_NULL_HANDLE));

    VK(vkBeginCommandBuffer(late_commands, &begin));
    record_pass(late_commands, late_pass, settings.pane_depth, settings.pane_depth < 1);
    record_readback(late_commands);
    VK(vkEndCommandBuffer(late_commands));
    VK(vkQueueSubmit(queue, 1, &late, fence));
    VK(vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX));
    VK(vkResetFences(device, 1, &fence));
}

static void destroy_all(void)
{
    vkDestroyBuffer(device, readback, NULL);
    vkFreeMemory(device, readback_memory, NULL);
    vkDestroyPipeline(device, pipeline, NULL);
    vkDestroyPipelineLayout(device, pipeline_layout, NULL);
    vkDestroyFramebuffer(device, framebuffer, NULL);
    vkDestroyRenderPass(device, scene_pass, NULL);
    vkDestroyRenderPass(device, late_pass, NULL);
    for (int i = 0; i < 2; i++) {
        vkDestroyImageView(device, targets[i].view, NULL);
        vkDestroyImage(device, targets[i].image, NULL);
        vkFreeMemory(device, targets[i].memory, NULL);
    }
    vkDestroyFence(device, fence, NULL);
    vkDestroyCommandPool(device, pool, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
}

int main(int argc, char **argv)
{
    if (argc != 7)
        DIE("it takes six arguments");
    uint32_t numbers[5];
    for (int i = 0; i < 5; i++)
        numbers[i] = (uint32_t)strtoul(argv[1 + i], NULL, 10);
    settings = (struct settings){
        numbers[0], {numbers[1], numbers[2]}, numbers[3], numbers[4], strtof(argv[6], NULL)};

    create_all();
    for (uint32_t frame = 0; frame < FRAMES; frame++)
        draw_frame(frame);
    void *texels;
    VK(vkMapMemory(device, readback_memory, 0, VK_WHOLE_SIZE, 0, &texels));
    FILE *file = fopen("frame.bin", "wb");
    if (!file || fwrite(texels, target_bytes(), 2, file) != 2 || fclose(file) != 0)
        DIE("cannot write frame.bin");
    destroy_all();
    return 0;
}
