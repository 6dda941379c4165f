// What the host reads of a finished frame: its stamps for --verify, and all of it if it is saved.
#pragma once

#include "base/frame.h"
#include "gpu/vulkan/resources.h"

// One slot's. It starts as zeros and grows when a frame needs more.
struct readback {
    struct gpu_buffer stamps;
    struct gpu_buffer picture;
    size_t picture_bytes;
};

void readback_destroy(const struct gpu *gpu, struct readback *readback);

enum status readback_record_stamps(const struct gpu *gpu, struct readback *readback,
                                   VkCommandBuffer commands, VkImage image, struct extent size);
enum status readback_record_picture(const struct gpu *gpu, struct readback *readback,
                                    VkCommandBuffer commands, VkImage image,
                                    const struct frame *frame);

// Once the frame has finished.
void readback_collect(const struct readback *readback, struct frame_result *result);
