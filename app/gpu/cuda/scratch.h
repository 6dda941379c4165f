// Images and buffers that only CUDA sees, in the current context.
#pragma once

#include "base/frame.h"
#include "gpu/cuda/driver.h"
#include "plan.h"

struct scratch {
    CUarray array;
    size_t row_bytes, rows;
    struct plan_handles handles;
};

// Creates the image or buffer that a plan asks for. A buffer is filled on `stream`.
enum status scratch_create(struct scratch *scratch, const struct plan_scratch *request,
                           CUstream stream);
// Creates an image in the format of the slot's image numbered `slot_image`, such as INPUT.
enum status scratch_create_image(struct scratch *scratch, struct extent size, uint32_t slot_image);
void scratch_destroy(struct scratch *scratch);

// Both copy between an image and packed rows. With pinned memory, they only queue the copy.
enum status scratch_upload(const struct scratch *image, const void *host, CUstream stream);
enum status scratch_download(const struct scratch *image, void *host, CUstream stream);
