#pragma once

#include <stdatomic.h>

#include <baton/baton.h>

struct baton_semaphore {
    baton_context *context;
    VkSemaphore vulkan;
    CUexternalSemaphore import;
    // The highest value that each API has asked to signal and to wait for, indexed by baton_owner.
    // The GPU may not have got there yet.
    _Atomic uint64_t released[2], acquired[2];
};
