// Runs each path in turn with vsync off, so that the HUD's table has figures that compare.
#pragma once

#include "engine/engine.h"
#include "engine/hud/history.h"

// Zeroed, it is not running.
struct comparison {
    bool is_running;
    enum path_id path; // Whose turn it is.
    uint32_t measured; // The set of paths that have had a turn.
    double turn_ends_at;
};

// Starts from the running path. Vsync stays off afterwards, or that path's figures would be lost.
enum status comparison_start(struct comparison *comparison, struct engine *engine,
                             struct history *history);

// Call before each frame. The comparison stops if the user has picked a path or turned vsync on.
enum status comparison_step(struct comparison *comparison, struct engine *engine,
                            struct history *history);
