// The fds that cross between the APIs. Each is a memfd that starts with a description of what it
// stands for, which the importer checks its own against.
#pragma once

#include <sys/types.h>

#include <vulkan/vulkan_core.h>

#include "stand_in/order.h"

#define PAYLOAD_HEADER_BYTES 4096 // The memory's own bytes follow.
#define PAYLOAD_MAX_LEVELS 16

// Who may touch some memory, and who did last.
struct usage {
    enum {
        OWNER_ANY, // It is not shared, or is a buffer that has had no hand-off yet.
        OWNER_VULKAN,
        OWNER_EXTERNAL,
    } owner;
    struct moment latest;
};

// An allocation holds one image or buffer at most.
struct payload {
    enum payload_kind {
        PAYLOAD_VULKAN_MEMORY = 1,
        PAYLOAD_CUDA_MEMORY,
        PAYLOAD_SEMAPHORE,
    } kind;
    int gpu;
    size_t bytes;
    bool is_dedicated;
    uint32_t memory_type;
    struct usage usage;
    int cuda_import_count;

    VkImageCreateInfo image; // Zeros unless one is bound.
    size_t image_offset;
    VkSubresourceLayout levels[PAYLOAD_MAX_LEVELS];

    struct timeline *timeline;
};

// One API's hold on a payload. Zeroed, it is none.
struct hold {
    struct payload *payload;
    int fd;
    ino_t inode;
};

struct hold hold_create(struct payload description);
// The fd is the hold's from here on.
struct hold hold_import(int fd);
int hold_export(const struct hold *hold);
void hold_release(struct hold *hold);

static inline char *bytes_of(struct payload *payload)
{
    return (char *)payload + PAYLOAD_HEADER_BYTES;
}

// Checks that the agent has waited for whoever touched the memory last.
void usage_touch(struct usage *usage, struct agent *agent);
void usage_check_is_over(const struct usage *usage);
