// baton bench isolation: each policy, with the GPU to itself, beside background work, and beside a
// second process.
#pragma once

#include "commands/bench/comparison.h"
#include "commands/bench/neighbour.h"

// The comparison's paths must have been opened. Adds a group to the session's results for each
// case.
enum status compare_policies(const struct comparison *comparison, struct session *session,
                             const struct neighbour *neighbour, struct progress *progress);
