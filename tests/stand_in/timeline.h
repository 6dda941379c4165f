// What is behind a semaphore, in both APIs. It is always one of lavapipe's timelines, on which a
// binary semaphore counts its signals.
#pragma once

#include "stand_in/handles.h"
#include "stand_in/objects.h"

#define SIGNALS_KEPT 32

struct timeline {
    struct object object;
    VkDevice device;
    VkSemaphore real;
    bool is_binary;
    int vulkan_user_count, cuda_import_count;
    uint64_t initial_value;
    uint64_t highest, highest_awaited; // That have been submitted.
    uint64_t wait_count;
    struct moment latest_signal;

    struct signal {
        uint64_t value;
        struct history history;
    } signals[SIGNALS_KEPT];
    uint64_t signal_count;
};

// All that came before the signal of that value. It must have been submitted.
const struct history *timeline_history(const struct timeline *timeline, uint64_t value);

// These check and note a step, and give the value on the real semaphore.
uint64_t timeline_note_signal(struct timeline *timeline, uint64_t value, struct agent *agent);
uint64_t timeline_note_wait(struct timeline *timeline, uint64_t value, struct agent *agent);

// CUDA's side, which the host does at once.
void timeline_signal(struct timeline *timeline, uint64_t value, struct agent *stream);
void timeline_wait(struct timeline *timeline, uint64_t value, struct agent *stream);
