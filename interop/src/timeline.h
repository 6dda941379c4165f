#pragma once

#include <baton/baton.h>

struct baton_timeline {
    baton_context *context;
    VkSemaphore semaphore;
    CUexternalSemaphore import;
    uint64_t last_release; // In call order; the GPU may not have reached it yet.
};
