#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include <baton/external.h>

struct baton_semaphore {
    baton_context *context;
    bool is_binary, is_imported;
    baton_handle handle; // As in baton_memory.

    // None for an API that the context lacks.
    VkSemaphore vulkan;
    CUexternalSemaphore import;

    // The highest value that each API has asked to signal and to wait for, indexed by baton_owner.
    // The GPU may not have got there yet. For a binary semaphore, these count the signals and
    // waits.
    _Atomic uint64_t released[2], acquired[2];
};
