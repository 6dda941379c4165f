// What the files of the Vulkan half share. Each object here has lavapipe's handle.
#pragma once

#include "stand_in/arrays.h"
#include "stand_in/kernels.h"
#include "stand_in/timeline.h"
#include "stand_in/vulkan/lavapipe.h"

#define MAX_BARRIERS 128
#define MAX_LAUNCHES 32

struct device {
    VkDevice handle;
    int gpu;
    bool shares_semaphores, runs_kernels;
    struct agent queue;
    bool is_lost;
};
// The one that this thread's call is on.
extern _Thread_local struct device *this_device;

struct memory {
    struct object object;
    VkDevice device;
    size_t bytes;
    struct hold hold; // None unless it is exportable or imported.
    bool is_imported, was_exported;
};

// An image or a buffer.
struct resource {
    struct object object;
    VkImageCreateInfo image; // Zeros for a buffer.
    bool is_external;
    uintptr_t memory;
    size_t offset;
};

// Of a resource. NULL unless it is bound to memory that is shared.
struct part *part_under(uintptr_t handle);

// What a command buffer holds that matters at its submit.
struct commands {
    struct object object;
    VkDevice device;
    size_t barrier_count, launch_count;
    struct transfer {
        uintptr_t resource;
        bool is_release;
    } barriers[MAX_BARRIERS];
    struct launch launches[MAX_LAUNCHES];
    VkEvent reached_kernels, ran_kernels;
};

// After the submit.
void commands_run_kernels(const struct commands *commands);

// NULL for a binary semaphore that is not shared, which lavapipe deals with.
struct timeline *timeline_behind(VkSemaphore semaphore);

// The struct of that type in a pNext chain, or NULL.
void *chained(const void *chain, VkStructureType type);

// A submit will signal the fence once the queue has done all that it has now.
void fence_note_submit(VkFence handle);

// Those of this device, as it goes.
void forget_commands(void);
void forget_timelines(void);

extern const struct entry resource_entries[], semaphore_entries[], queue_entries[], fence_entries[],
    kernel_entries[], display_entries[];
