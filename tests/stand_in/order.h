// Which work is known to follow which: vector clocks, as in a race detector.
//
// CUDA's calls do their work before they return, so a missing wait would seldom change a pixel.
// This finds it every time: whoever touches memory must have waited for whoever touched it last.
#pragma once

#include "stand_in/stand_in.h"

#define AGENT_COUNT 32

// How far each agent's work is known to have finished.
struct history {
    uint64_t steps[AGENT_COUNT];
    bool is_stuck; // It includes work that never ends.
};

// What does work in order: a stream, or Vulkan's queue.
struct agent {
    int index;
    struct history history;
};

// One step of an agent's work. Zeroed, it is none.
struct moment {
    int agent;
    uint64_t step;
};

void agent_open(struct agent *agent);
void agent_close(const struct agent *agent);

// Begins a piece of work, which follows all that the host has waited for.
struct moment agent_step(struct agent *agent);
void agent_follow(struct agent *agent, const struct history *earlier);
bool agent_has_followed(const struct agent *agent, struct moment moment);

// Never returns if that is stuck.
void host_follow(const struct history *earlier);
bool host_has_followed(struct moment moment);
