// A second process that keeps the GPU busy when it is asked to, as someone else's program would.
#pragma once

#include "os/child.h"
#include "stages/isolation/background.h"

// Zeroed, there is none.
struct neighbour {
    struct child process;
    atomic_ullong *wave_count; // Both processes see it.
};

// Call before this process starts a driver or a thread. The neighbour ends when this process does.
enum status neighbour_create(struct neighbour *neighbour, const struct sharing *sharing);
void neighbour_destroy(struct neighbour *neighbour);

// Each returns once the work has started or stopped. Stopping checks the results.
enum status neighbour_start(const struct neighbour *neighbour, int device);
enum status neighbour_stop(const struct neighbour *neighbour);
