// A job for a child: a few small frames through one path, on the engine that every run uses.
#pragma once

#include "base/json.h"
#include "commands/options/options.h"

struct trial {
    const struct options *options; // The doctor's own, for --device and the defaults.
    enum path_id path;
    bool has_window;
};

// The answer's keys, with nothing learnt yet.
json_t *trial_blank(const struct trial *trial);

// Every frame's stamps are checked and, without a window, the last one's pixels too.
enum status trial_run(const void *argument, json_t **answer);
