#include "gpu/vulkan/readback.h"

#include "gpu/vulkan/commands.h"

void readback_destroy(const struct gpu *gpu, struct readback *readback)
{
    gpu_buffer_destroy(gpu, &readback->stamps);
    gpu_buffer_destroy(gpu, &readback->picture);
    readback->picture_bytes = 0;
}

enum status readback_record_stamps(const struct gpu *gpu, struct readback *readback,
                                   VkCommandBuffer commands, VkImage image, struct extent size)
{
    if (!readback->stamps.handle)
        TRY(gpu_host_buffer_create(gpu, (size_t)STAMP_COUNT * DISPLAY_PIXEL_BYTES,
                                   &readback->stamps));

    VkBufferImageCopy regions[STAMP_COUNT];
    for (int i = 0; i < STAMP_COUNT; i++) {
        const struct stamp_position position = stamp_position(size, i);
        regions[i] = (VkBufferImageCopy){
            .bufferOffset = (size_t)i * DISPLAY_PIXEL_BYTES,
            .imageSubresource = COLOUR_LAYER,
            .imageOffset = {position.x, position.y, 0},
            .imageExtent = {1, 1, 1},
        };
    }
    vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           readback->stamps.handle, STAMP_COUNT, regions);
    record_barrier(commands, USE_COPY_TARGET, USE_HOST_READ);
    return STATUS_OK;
}

enum status readback_record_picture(const struct gpu *gpu, struct readback *readback,
                                    VkCommandBuffer commands, VkImage image,
                                    const struct frame *frame)
{
    const size_t bytes = frame_read_back_bytes(frame);
    if (readback->picture_bytes < bytes) {
        gpu_buffer_destroy(gpu, &readback->picture);
        TRY(gpu_host_buffer_create(gpu, bytes, &readback->picture));
        readback->picture_bytes = bytes;
    }
    record_download(commands, image, readback->picture.handle, frame->size);
    return STATUS_OK;
}

void readback_collect(const struct readback *readback, struct frame_result *result)
{
    frame_result_set_stamps(result, readback->stamps.mapped);
    result->pixels = readback->picture.mapped;
}
