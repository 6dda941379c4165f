// Several paths on the same frames. They take short turns, round after round, so that a change in
// the GPU's clocks or the machine's load falls on all of them alike.
#pragma once

#include "bench/progress.h"
#include "run/session.h"

struct contest {
    uint32_t paths; // A set.
    uint8_t *expected, *actual;
};

// The session's path must be cpu, whose picture every path is then held to.
enum status contest_create(struct contest *contest, struct session *session, uint32_t paths);
void contest_destroy(struct contest *contest);

// Adds a group to the session's results.
enum status contest_run(const struct contest *contest, struct session *session,
                        struct progress *progress);
