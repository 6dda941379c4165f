// Several paths on the same frames. They take short turns, round after round, so that a change in
// the GPU's clocks or the machine's load falls on all of them alike.
#pragma once

#include "commands/bench/progress.h"
#include "commands/run.h"

struct comparison {
    uint32_t paths; // A set.
    uint8_t *expected, *actual;
};

// The session's path must be cpu, whose picture every path is then held to.
enum status comparison_create(struct comparison *comparison, struct session *session,
                              uint32_t paths);
void comparison_destroy(struct comparison *comparison);

// Adds a group to the session's results.
enum status comparison_run(const struct comparison *comparison, struct session *session,
                           struct progress *progress);
