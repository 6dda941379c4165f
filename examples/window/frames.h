#pragma once

#include "check_cuda.h"
#include "commands.h"
#include "effect.h"
#include "triangle.h"

#define FRAMES_IN_FLIGHT 2
#define LONGEST_WAIT_NS 100000000 // A wait for a frame or an image times out after this.

enum {
    SCENE,
    OUTPUT,
    IMAGE_COUNT,
};

// What one frame in flight has to itself.
struct slot {
    baton_resource images[IMAGE_COUNT];
    VkImage scene_image;
    VkImageView scene_view;
    VkCommandBuffer render, present;
    VkFence finished;
};

struct frames {
    const struct device *device;
    baton_context *context;
    baton_semaphore *rendered;  // Vulkan signals it.
    baton_semaphore *processed; // CUDA signals it.
    VkCommandPool pool;
    struct triangle triangle;
    struct effect effect;
    struct slot slots[FRAMES_IN_FLIGHT];
    VkExtent2D size;
    uint64_t count;
};

struct frames frames_open(const struct device *device);
void frames_close(struct frames *frames);

// Call this before the first frame, and whenever the size changes.
void frames_resize(struct frames *frames, VkExtent2D size);

// Call this before each frame. It waits until the next slot is free, and gives its number.
uint32_t frames_await_slot(const struct frames *frames);
void frames_draw(struct frames *frames, const struct target *target, float time);
