// baton bench isolation: each policy, with the GPU to itself, beside background work, and beside a
// second process.
#pragma once

#include "commands/bench/comparison.h"
#include "commands/bench/neighbour.h"

// Adds a group to the results for each case.
enum status compare_policies(const struct comparison *comparison, struct bench *bench,
                             const struct neighbour *neighbour);
