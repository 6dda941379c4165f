// What the doctor knows: each fault's symptoms, its cause and its cure.
#pragma once

#include <stdint.h>

#include "commands/doctor/facts.h"

enum trial_id {
    TRIAL_VULKAN,
    TRIAL_GL,
    TRIAL_INLINE,
    TRIAL_COPY,
    TRIAL_CPU,
    TRIAL_VULKAN_WINDOW,
    TRIAL_OPENGL_WINDOW,
    TRIAL_COUNT,
};

struct symptoms {
    const json_t *facts;
    const json_t *trial; // The one that went wrong.
};

struct rule {
    const char *id;  // Rules share one where only the words differ.
    uint32_t trials; // The set of those that it can explain.
    bool (*applies)(const struct symptoms *symptoms);
    const char *cause, *cure; // {paths.gl.gpu} stands for that fact.
};

// A trial takes the first that applies, so each may assume that those before it do not. The last
// has no test, and takes what is left.
extern const struct rule rules[];
