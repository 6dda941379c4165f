#pragma once

#include <stdbool.h>
#include <sys/wait.h>

#include "base/clock.h"

// One that is stuck in a driver may outlive even SIGKILL, so it gets only this long to go.
#define PROCESS_GRACE_US 1e6

// As waitpid, but it gives up at the deadline, which is on clock_us().
static inline bool process_ends_by(pid_t id, double deadline, int *state)
{
    while (waitpid(id, state, WNOHANG) == 0) {
        if (clock_us() > deadline)
            return false;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    return true;
}
