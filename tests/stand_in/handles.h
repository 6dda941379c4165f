// The handles that cross between the APIs. Each is shared memory that starts with a description of
// what it stands for, which the importer checks its own against.
#pragma once

#include <vulkan/vulkan_core.h>

#include "stand_in/order.h"
#include "stand_in/system.h"

#define PAYLOAD_HEADER_BYTES 65536 // The memory's own bytes follow.
#define PAYLOAD_MAX_LEVELS 16
#define PAYLOAD_MAX_PARTS 64

// Who may touch some memory, and who did last.
struct usage {
    enum {
        OWNER_ANY, // It is not shared, or is a buffer that has had no hand-off yet.
        OWNER_VULKAN,
        OWNER_EXTERNAL,
    } owner;
    struct moment latest;
};

// An image or a buffer in an allocation. Each changes hands by itself.
struct part {
    size_t offset, bytes; // With no bytes, there is none.
    struct usage usage;
    VkImageCreateInfo image; // Zeros for a buffer.
    VkSubresourceLayout levels[PAYLOAD_MAX_LEVELS];
};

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
    int cuda_import_count;
    struct part parts[PAYLOAD_MAX_PARTS];

    struct timeline *timeline;
};

// One API's hold on a payload. Zeroed, it is none.
struct hold {
    struct payload *payload;
    system_handle handle;
    uint64_t identity;
};

struct hold hold_create(struct payload description);
// An fd is the hold's from here on. An NT handle stays the caller's.
struct hold hold_import(system_handle handle);
system_handle hold_export(const struct hold *hold);
void hold_release(struct hold *hold);

// Addresses with nothing behind them, and then with the payload's bytes.
void *addresses_reserve(size_t bytes);
void addresses_map(void *start, const struct hold *hold);
void addresses_free(void *start, size_t bytes);

static inline char *bytes_of(struct payload *payload)
{
    return (char *)payload + PAYLOAD_HEADER_BYTES;
}

// The part that this byte is in. Where nothing is bound, it is the first, which is then zeros.
struct part *part_around(struct payload *payload, size_t offset);
// A new part, in the place of any that it overlaps.
struct part *part_claim(struct payload *payload, size_t offset, size_t bytes);

// Checks that the agent has waited for whoever touched the memory last.
void usage_touch(struct usage *usage, struct agent *agent);
void usage_check_is_over(const struct usage *usage);
