// Shows Vulkan's frames in an OpenGL window through an image that both see (GL_EXT_memory_object).
// It is the same pattern as with CUDA, but OpenGL imports only binary semaphores.
#include <string.h>

#include "gpu/platform.h"
#include "stages/present/copier.h"
#include "stages/present/presenter.h"

// OpenGL cannot be told an image's usage, and assumes all that the format allows.
#define SHARED_USAGE                                                     \
    (VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | \
     VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |           \
     VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT)

struct shared_semaphore {
    VkSemaphore vulkan;
    GLuint gl;
};

struct gl_shared {
    struct presenter base;
    struct gpu_image image;
    GLuint memory;
    struct gl_image screen;
    struct shared_semaphore filled; // Vulkan signals it.
    struct shared_semaphore drawn;  // OpenGL signals it.
    bool has_drawn;
};

static enum status record(struct presenter *base, VkCommandBuffer commands,
                          const struct frame *frame, const struct gpu_image *image,
                          struct submit *submit)
{
    const struct gl_shared *shared = (struct gl_shared *)base;
    if (shared->has_drawn)
        submit->waits[submit->wait_count++] = semaphore_at(shared->drawn.vulkan, 0);
    submit->signals[submit->signal_count++] = semaphore_at(shared->filled.vulkan, 0);

    // The old contents are not wanted, so the image needs no acquire.
    copier_record(base->copier, commands, (struct resource){.image = *image},
                  (struct resource){.image = shared->image}, frame->size);
    record_release(commands, shared->image.handle, USE_STORAGE, base->gpu->adapter.queue_family);
    return STATUS_OK;
}

static enum status display(struct presenter *base, const VkSemaphoreSubmitInfo *copied)
{
    (void)copied;
    struct gl_shared *shared = (struct gl_shared *)base;
    const GLenum layout = GL_LAYOUT_GENERAL_EXT;
    glWaitSemaphoreEXT(shared->filled.gl, 0, NULL, 1, &shared->screen.texture, &layout);
    gl_image_blit_to_window(&shared->screen, base->window->framebuffer_size);
    glSignalSemaphoreEXT(shared->drawn.gl, 0, NULL, 1, &shared->screen.texture, &layout);
    glFlush(); // A binary semaphore's signal must be submitted before its wait.
    shared->has_drawn = true;
    TRY(gl_check("showing a frame"));
    return window_swap_buffers(base->window, base->vsync);
}

static void destroy_image(struct gl_shared *shared)
{
    glFinish();
    gl_image_destroy(&shared->screen);
    if (shared->memory)
        glDeleteMemoryObjectsEXT(1, &shared->memory);
    shared->memory = 0;
    gpu_image_destroy(shared->base.gpu, &shared->image);
}

static enum status resize(struct presenter *base, struct extent size)
{
    struct gl_shared *shared = (struct gl_shared *)base;
    destroy_image(shared);

    const struct gpu_image_params params = {
        .name = "screen",
        .size = size,
        .format = FORMAT_DISPLAY,
        .usage = SHARED_USAGE,
        .exportable = true,
    };
    TRY(gpu_image_create(base->gpu, &params, &shared->image));
    glCreateMemoryObjectsEXT(1, &shared->memory);
    glMemoryObjectParameterivEXT(shared->memory, GL_DEDICATED_MEMORY_OBJECT_EXT, &(GLint){GL_TRUE});
    TRY(share_memory_with_gl(base->gpu->device, shared->image.memory, shared->image.memory_size,
                             shared->memory));
    TRY(gl_check("importing Vulkan's memory"));
    return gl_image_create_with(&shared->screen, size, GL_RGBA8, 1, shared->memory);
}

static enum status share_semaphore(const struct gpu *gpu, struct shared_semaphore *semaphore)
{
    const VkExportSemaphoreCreateInfo exportable = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
        .handleTypes = gpu_platform.semaphore_type,
    };
    const VkSemaphoreCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
        .pNext = &exportable,
    };
    TRY(VK_CREATE(vkCreateSemaphore, gpu->device, &create, &semaphore->vulkan));
    glGenSemaphoresEXT(1, &semaphore->gl);
    TRY(share_semaphore_with_gl(gpu->device, semaphore->vulkan, semaphore->gl));
    return gl_check("importing Vulkan's semaphore");
}

static void destroy_semaphore(const struct gpu *gpu, const struct shared_semaphore *semaphore)
{
    if (semaphore->gl)
        glDeleteSemaphoresEXT(1, &semaphore->gl);
    vkDestroySemaphore(gpu->device, semaphore->vulkan, NULL);
}

// Opaque handles mean something only to the same driver on the same GPU.
static bool is_same_gpu_and_driver(const struct adapter *adapter)
{
    GLubyte device[GL_UUID_SIZE_EXT] = {0};
    GLubyte driver[GL_UUID_SIZE_EXT] = {0};
    glGetUnsignedBytevEXT(GL_DRIVER_UUID_EXT, driver);
    return gl_device_uuid(device) && !memcmp(device, adapter->ids.deviceUUID, sizeof device) &&
           !memcmp(driver, adapter->ids.driverUUID, sizeof driver);
}

static enum status start(struct presenter *base)
{
    struct gl_shared *shared = (struct gl_shared *)base;
    const struct adapter *adapter = &base->gpu->adapter;
    if (!adapter_can_export_image(adapter, FORMAT_DISPLAY, SHARED_USAGE) ||
        !adapter_can_export_semaphore(adapter, VK_SEMAPHORE_TYPE_BINARY) ||
        !epoxy_has_gl_extension(gpu_platform.gl_memory_extension) ||
        !epoxy_has_gl_extension(gpu_platform.gl_semaphore_extension) ||
        !is_same_gpu_and_driver(adapter))
        return FAIL(STATUS_UNAVAILABLE,
                    "OpenGL on %s cannot share images with Vulkan on %s; try --present readback",
                    gl_string(GL_RENDERER), adapter->properties.deviceName);
    TRY(share_semaphore(base->gpu, &shared->filled));
    TRY(share_semaphore(base->gpu, &shared->drawn));
    return resize(base, (struct extent){1, 1}); // Import now, while a failure can fall back.
}

static void stop(struct presenter *base)
{
    struct gl_shared *shared = (struct gl_shared *)base;
    destroy_image(shared);
    destroy_semaphore(base->gpu, &shared->filled);
    destroy_semaphore(base->gpu, &shared->drawn);
}

const struct presenter_type gl_shared_presenter = {
    .name = "opengl",
    .struct_size = sizeof(struct gl_shared),
    .reads_as = USE_STORAGE,
    .start = start,
    .stop = stop,
    .resize = resize,
    .record = record,
    .display = display,
};
