#include "gpu/draw/resource.h"

enum status resource_create_image(const struct gpu *gpu, struct gpu_image_params params,
                                  struct resource *out)
{
    resource_destroy(gpu, out);
    if (!gpu) {
        const GLenum format = params.format == FORMAT_LINEAR    ? GL_RGBA16F
                              : params.format == FORMAT_DISPLAY ? GL_RGBA8
                              : params.format == FORMAT_DEPTHS  ? GL_DEPTH_COMPONENT32F
                                                                : GL_R32UI;
        return gl_image_create_with(&out->gl_image, params.size, format, params.samples, 0);
    }
    TRY(gpu_image_create(gpu, &params, &out->image));
    const VkFilter filter = params.format == FORMAT_LINEAR ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    return params.usage & VK_IMAGE_USAGE_SAMPLED_BIT
               ? gpu_create_sampler(gpu, filter, &out->sampler)
               : STATUS_OK;
}

enum status resource_create_buffer(const struct gpu *gpu, VkBufferUsageFlags usage,
                                   const void *data, size_t bytes, struct resource *out)
{
    if (gpu) {
        TRY(gpu_device_buffer_create(gpu, bytes, usage, &out->buffer));
        return data ? gpu_fill_buffer(gpu, out->buffer.handle, data, bytes) : STATUS_OK;
    }
    glCreateBuffers(1, &out->gl_buffer);
    glNamedBufferStorage(out->gl_buffer, (GLsizeiptr)bytes, data,
                         data ? 0 : GL_DYNAMIC_STORAGE_BIT);
    return gl_check("creating the scene's buffers");
}

void resource_destroy(const struct gpu *gpu, struct resource *resource)
{
    if (gpu) {
        vkDestroySampler(gpu->device, resource->sampler, NULL);
        gpu_image_destroy(gpu, &resource->image);
        gpu_buffer_destroy(gpu, &resource->buffer);
    } else {
        gl_image_destroy(&resource->gl_image);
        glDeleteBuffers(1, &resource->gl_buffer);
    }
    *resource = (struct resource){0};
}

void resource_update(const struct resource *buffer, VkCommandBuffer commands, const void *data,
                     size_t bytes)
{
    if (commands)
        vkCmdUpdateBuffer(commands, buffer->buffer.handle, 0, bytes, data);
    else
        glNamedBufferSubData(buffer->gl_buffer, 0, (GLsizeiptr)bytes, data);
}

enum status g_buffer_create(const struct gpu *gpu, struct gpu_image_params params,
                            struct resource *integers, struct resource *depths)
{
    params.format = FORMAT_INTEGERS;
    params.usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    TRY(resource_create_image(gpu, params, integers));
    params.name = "depths";
    params.format = FORMAT_DEPTHS;
    params.usage =
        VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | (params.usage & VK_IMAGE_USAGE_SAMPLED_BIT);
    TRY(resource_create_image(gpu, params, depths));
    if (gpu)
        return STATUS_OK;

    const GLuint framebuffer = integers->gl_image.framebuffer;
    glNamedFramebufferTexture(framebuffer, GL_DEPTH_ATTACHMENT, depths->gl_image.texture, 0);
    TRY(gl_check("creating the G-buffer"));
    if (glCheckNamedFramebufferStatus(framebuffer, GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return FAIL(STATUS_UNAVAILABLE, "OpenGL cannot draw to the G-buffer's formats");
    return STATUS_OK;
}

static void begin_in_vulkan(VkCommandBuffer commands, const struct gpu_image *integers,
                            const struct gpu_image *depths, struct extent size)
{
    const VkRenderingAttachmentInfo colour = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = integers->view,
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
    record_transition(commands, integers->handle, USE_DISCARD, USE_COLOUR_ATTACHMENT);
    record_transition(commands, depths->handle, USE_DISCARD, USE_DEPTH_ATTACHMENT);
    vkCmdBeginRenderingKHR(commands, &rendering);
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &rendering.renderArea);
}

void g_buffer_begin(VkCommandBuffer commands, const struct resource *integers,
                    const struct resource *depths, struct extent size)
{
    if (commands) {
        begin_in_vulkan(commands, &integers->image, &depths->image, size);
        return;
    }
    const GLuint framebuffer = integers->gl_image.framebuffer;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glClearNamedFramebufferuiv(framebuffer, GL_COLOR, 0, (GLuint[4]){UINT32_MAX});
    glClearNamedFramebufferfv(framebuffer, GL_DEPTH, 0, &(GLfloat){1});
    glViewport(0, 0, (GLsizei)size.width, (GLsizei)size.height);
    // With Vulkan's depth range, Vulkan's projection serves, and puts the top in row 0.
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glEnable(GL_DEPTH_TEST);
}

void g_buffer_end(VkCommandBuffer commands, const struct resource *integers, enum use after)
{
    if (commands) {
        vkCmdEndRenderingKHR(commands);
        record_transition(commands, integers->image.handle, USE_COLOUR_ATTACHMENT, after);
    } else {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    }
}
