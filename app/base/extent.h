#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/status.h"
#include "params.h"

#define MAX_SIDE 16384

struct extent {
    uint32_t width, height;
};

static inline bool extent_equal(struct extent a, struct extent b)
{
    return a.width == b.width && a.height == b.height;
}

static inline size_t extent_pixels(struct extent size)
{
    return (size_t)size.width * size.height;
}

static inline struct kernel_size extent_for_kernels(struct extent size)
{
    return (struct kernel_size){(int)size.width, (int)size.height};
}

static inline enum status extent_check_gpu_limit(struct extent size, uint32_t limit)
{
    if (size.width > limit || size.height > limit)
        return FAIL(STATUS_UNAVAILABLE, "%ux%u is beyond this GPU's limit of %u pixels a side",
                    size.width, size.height, limit);
    return STATUS_OK;
}

static inline size_t round_up(size_t value, size_t step)
{
    return (value + step - 1) / step * step;
}
