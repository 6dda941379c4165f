#pragma once

#include "commands.h"
#include "triangle.h"

#define FRAMES_IN_FLIGHT 2
#define LONGEST_WAIT_NS 100000000 // A wait that lasts this long is begun again.

// What one frame in flight has to itself.
struct slot {
    VkDeviceMemory scene_memory;
    VkImage scene_image;
    VkImageView scene_view;
    VkCommandBuffer render;
    VkFence finished;
};

struct frames {
    const struct device *device;
    VkCommandPool pool;
    struct triangle triangle;
    struct slot slots[FRAMES_IN_FLIGHT];
    VkExtent2D size;
    uint64_t count;
};

struct frames frames_open(const struct device *device);
void frames_close(struct frames *frames);

// Before the first frame too.
void frames_resize(struct frames *frames, VkExtent2D size);

// Before each frame. It gives the number of the slot that the frame will have.
uint32_t frames_await_slot(const struct frames *frames);
void frames_draw(struct frames *frames, const struct target *target, float time);
