// Images and buffers that are not shared through libbaton. There are few, so each has its own
// allocation.
#pragma once

#include "base/frame.h"
#include "gpu/vulkan/gpu.h"

#define FORMAT_LINEAR VK_FORMAT_R16G16B16A16_SFLOAT // What is rendered.
#define FORMAT_DISPLAY VK_FORMAT_R8G8B8A8_UNORM     // What is shown: sRGB values, copied as bytes.
#define FORMAT_INTEGERS VK_FORMAT_R32_UINT          // With FORMAT_DEPTHS, the G-buffer.
#define FORMAT_DEPTHS VK_FORMAT_D32_SFLOAT

static inline VkFormat slot_image_format(uint32_t image)
{
    return (VkFormat[]){FORMAT_DISPLAY, FORMAT_LINEAR, VK_FORMAT_R32_SFLOAT, FORMAT_LINEAR,
                        VK_FORMAT_R16G16_SFLOAT}[image];
}

struct memory_request {
    VkMemoryRequirements needs;
    VkMemoryPropertyFlags required, preferred;
    const void *next; // For VkMemoryAllocateInfo.
};

enum status memory_allocate(const struct gpu *gpu, const struct memory_request *request,
                            VkDeviceMemory *out);

struct gpu_image {
    VkImage handle;
    VkImageView view;
    VkDeviceMemory memory; // None if the image is libbaton's.
    VkDeviceSize memory_size;
};

struct gpu_image_params {
    const char *name;
    struct extent size;
    VkFormat format;
    VkImageUsageFlags usage;
    VkSampleCountFlagBits samples; // One by default.
    bool exportable;               // As the platform's opaque handle.
};

enum status gpu_image_create(const struct gpu *gpu, const struct gpu_image_params *params,
                             struct gpu_image *image);
// Creates the slot's image numbered `slot_image`, with the usage that libbaton gives a shared one,
// so that the paths compare fairly.
enum status gpu_frame_image_create(const struct gpu *gpu, struct extent size, uint32_t slot_image,
                                   struct gpu_image *image);
void gpu_image_destroy(const struct gpu *gpu, struct gpu_image *image);

enum status gpu_create_view(const struct gpu *gpu, VkImage image, VkFormat format,
                            VkImageView *out);

// Clamped at the edges.
enum status gpu_create_sampler(const struct gpu *gpu, VkFilter filter, VkSampler *out);

struct gpu_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *mapped; // A host buffer's coherent contents.
};

// For transfers to and from the CPU.
enum status gpu_host_buffer_create(const struct gpu *gpu, size_t bytes, struct gpu_buffer *buffer);
// Like gpu_host_buffer_create, on the caller's memory, whose address and size are multiples of
// HOST_IMPORT_ALIGNMENT. Some drivers cannot import memory.
#define HOST_IMPORT_ALIGNMENT 65536 // The most that any driver may ask for.
enum status gpu_host_buffer_import(const struct gpu *gpu, void *memory, size_t bytes,
                                   struct gpu_buffer *buffer);
// In the GPU's memory, filled by transfers.
enum status gpu_device_buffer_create(const struct gpu *gpu, size_t bytes, VkBufferUsageFlags usage,
                                     struct gpu_buffer *buffer);
void gpu_buffer_destroy(const struct gpu *gpu, struct gpu_buffer *buffer);

// The fills and reads wait until the copy is done. Filling from NULL writes zeros, and a filled
// image is left in USE_SHADER_READ.
enum status gpu_fill_image(const struct gpu *gpu, VkImage image, struct extent size,
                           const void *pixels, size_t bytes);
enum status gpu_fill_buffer(const struct gpu *gpu, VkBuffer buffer, const void *data, size_t bytes);
// The image is in USE_STORAGE, and is left so.
enum status gpu_read_image(const struct gpu *gpu, VkImage image, struct extent size, VkBuffer to);
enum status gpu_read_buffer(const struct gpu *gpu, VkBuffer buffer, void *data, size_t bytes);
