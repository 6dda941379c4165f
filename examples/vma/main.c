// Shares three images from the Vulkan Memory Allocator, 3.1 or later. Two are in one block, and the
// third has dedicated memory.
//
// Look at create_pool and create_image. The rest sends each image to CUDA and back.
#include <vk_mem_alloc.h>

#include <baton/external.h>

#include "invert.h"
#include "vulkan.h"

#define IMAGE_COUNT 3
#define CU(call) ((call) == CUDA_SUCCESS ? (void)0 : STOP(1, "%s failed", #call))

struct image {
    VkImage handle;
    VmaAllocation allocation;
    VmaAllocationInfo2 info;
    baton_resource shared;
};

// VMA keeps a pointer to `export`, so it must last as long as the pool.
static VmaPool create_pool(VmaAllocator allocator, const VkImageCreateInfo *image,
                           VkExportMemoryAllocateInfo *export)
{
    const VmaAllocationCreateInfo wish = {.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE};
    VmaPoolCreateInfo create = {.pMemoryAllocateNext = export};
    VmaPool pool;
    VK(vmaFindMemoryTypeIndexForImageInfo(allocator, image, &wish, &create.memoryTypeIndex));
    VK(vmaCreatePool(allocator, &create, &pool));
    return pool;
}

static struct image create_image(baton_context *context, VmaAllocator allocator,
                                 const VkImageCreateInfo *create,
                                 const VmaAllocationCreateInfo *wish)
{
    struct image image = {0};
    VK(vmaCreateImage(allocator, create, wish, &image.handle, &image.allocation, NULL));
    vmaGetAllocationInfo2(allocator, image.allocation, &image.info);

    const baton_allocation allocation = {
        .memory = image.info.allocationInfo.deviceMemory,
        .size = image.info.blockSize, // Not allocationInfo.size, which is only this image's.
        .offset = image.info.allocationInfo.offset,
        .memory_type = image.info.allocationInfo.memoryType,
        .flags = image.info.dedicatedMemory ? BATON_MEMORY_DEDICATED : 0,
    };
    const baton_image_params params = {
        .width = create->extent.width,
        .height = create->extent.height,
        .format = create->format,
        .usage = create->usage,
    };
    BATON(baton_image_adopt(context, &params, image.handle, &allocation, &image.shared.image));
    return image;
}

// Inverts the image by way of the host, so that the example needs no kernel.
static void invert_in_cuda(const baton_image *image, CUstream stream)
{
    static uint8_t pixels[IMAGE_BYTES];
    CUDA_MEMCPY2D copy = {.WidthInBytes = IMAGE_BYTES / HEIGHT, .Height = HEIGHT};
    copy.srcArray = copy.dstArray = baton_image_cuda_array(image);
    copy.srcHost = copy.dstHost = pixels;
    copy.srcPitch = copy.dstPitch = copy.WidthInBytes;
    copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.dstMemoryType = CU_MEMORYTYPE_HOST;
    CU(cuMemcpy2DAsync(&copy, stream));
    CU(cuStreamSynchronize(stream));
    for (int i = 0; i < IMAGE_BYTES; i++)
        pixels[i] = (uint8_t)~pixels[i];
    copy.srcMemoryType = CU_MEMORYTYPE_HOST;
    copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
    CU(cuMemcpy2DAsync(&copy, stream));
    CU(cuStreamSynchronize(stream));
}

static void round_trip(struct vulkan *vulkan, baton_context *context, const struct image *images)
{
    const VkExtent2D size = {WIDTH, HEIGHT};
    baton_resource shared[IMAGE_COUNT];
    struct host_buffer pixels[IMAGE_COUNT];
    baton_handoff handoff = {.resources = shared, .resource_count = IMAGE_COUNT, .value = 1};
    VkSemaphoreSubmitInfo signal, wait;
    CUstream stream;
    BATON(baton_semaphore_create(context, NULL, &handoff.semaphore));
    CU(cuCtxSetCurrent(baton_context_cuda_context(context)));
    CU(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));

    VkCommandBuffer commands = vulkan_begin(vulkan);
    for (int i = 0; i < IMAGE_COUNT; i++) {
        shared[i] = images[i].shared;
        pixels[i] = host_buffer_create(vulkan, IMAGE_BYTES);
        write_pattern(pixels[i].mapped, i);
        record_upload(commands, &pixels[i], images[i].handle, size);
    }
    BATON(baton_vulkan_release(&handoff, commands, vulkan->queue_family, &signal));
    vulkan_submit(vulkan, commands, NULL, &signal);

    BATON(baton_cuda_acquire(&handoff, stream));
    for (int i = 0; i < IMAGE_COUNT; i++)
        invert_in_cuda(shared[i].image, stream);
    handoff.value = 2;
    BATON(baton_cuda_release(&handoff, stream));

    commands = vulkan_begin(vulkan);
    BATON(baton_vulkan_acquire(&handoff, commands, vulkan->queue_family, &wait));
    for (int i = 0; i < IMAGE_COUNT; i++)
        record_download(commands, images[i].handle, &pixels[i], size);
    vulkan_submit(vulkan, commands, &wait, NULL);
    vulkan_finish(vulkan);

    for (int i = 0; i < IMAGE_COUNT; i++) {
        check_inverted(pixels[i].mapped, i);
        host_buffer_destroy(vulkan, &pixels[i]);
    }
    CU(cuStreamDestroy(stream));
    baton_semaphore_destroy(&handoff.semaphore);
}

int main(void)
{
    struct vulkan vulkan = vulkan_open();
    const baton_context_params device = vulkan_context_params(&vulkan);
    // VMA must be told of Vulkan 1.1 or later, or its "dedicated" memory is not dedicated as Vulkan
    // and CUDA mean it.
    const VmaAllocatorCreateInfo vma = {
        .vulkanApiVersion = VK_API_VERSION_1_1,
        .instance = vulkan.instance,
        .physicalDevice = vulkan.physical_device,
        .device = vulkan.device,
    };
    baton_context *context;
    VmaAllocator allocator;
    BATON(baton_context_create(&device, &context));
    VK(vmaCreateAllocator(&vma, &allocator));

    // The handle type is named twice: for the memory, and for the image.
    VkExportMemoryAllocateInfo export = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
        .handleTypes = baton_vulkan_memory_handle_type(),
    };
    const VkExternalMemoryImageCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
        .handleTypes = baton_vulkan_memory_handle_type(),
    };
    const VkImageCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .pNext = &external,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = VK_FORMAT_R8G8B8A8_UNORM,
        .extent = {WIDTH, HEIGHT, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    VmaPool pool = create_pool(allocator, &create, &export);
    const VmaAllocationCreateInfo pooled = {.pool = pool};
    const VmaAllocationCreateInfo dedicated = {
        .flags = VMA_ALLOCATION_CREATE_DEDICATED_MEMORY_BIT,
        .pool = pool,
    };
    struct image images[IMAGE_COUNT];
    for (int i = 0; i < IMAGE_COUNT; i++) {
        images[i] = create_image(context, allocator, &create, i < 2 ? &pooled : &dedicated);
        const VmaAllocationInfo2 *info = &images[i].info;
        printf("vma: image %d is %s, at %llu of %llu bytes\n", i,
               info->dedicatedMemory ? "dedicated" : "pooled",
               (unsigned long long)info->allocationInfo.offset,
               (unsigned long long)info->blockSize);
    }
    round_trip(&vulkan, context, images);

    for (int i = 0; i < IMAGE_COUNT; i++) {
        baton_image_destroy(&images[i].shared.image); // It goes before the VkImage.
        vmaDestroyImage(allocator, images[i].handle, images[i].allocation);
    }
    vmaDestroyPool(allocator, pool);
    vmaDestroyAllocator(allocator);
    baton_context_destroy(&context);
    vulkan_close(&vulkan);
    puts("vma: every byte is right");
    return 0;
}
