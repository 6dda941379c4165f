// The program's own sliders, checkboxes and button. In a view, the caller makes the controls.
#pragma once

#include "base/controls.h"
#include "base/settings.h"

struct viewer;

// From top to bottom.
enum program_control {
    PROGRAM_MEASURE,
    PROGRAM_VSYNC,
    PROGRAM_AUTO_EXPOSURE,
    PROGRAM_EXPOSURE,
    PROGRAM_BLOOM,
    PROGRAM_BLUR,
    PROGRAM_SHARPEN,
    PROGRAM_CONTROL_COUNT,
};

struct program_controls {
    bool is_open;
    struct controls shared;                     // Shared with the screen, for the user to move.
    struct control seen[PROGRAM_CONTROL_COUNT]; // As of the last frame, to tell which have moved.
};

// Takes a zeroed struct. Closing does nothing to one that is not open.
enum status program_controls_open(struct program_controls *controls,
                                  const struct settings *settings);
void program_controls_close(struct program_controls *controls);

// Acts on the controls that the user has moved, and moves those whose settings have changed.
enum status program_controls_apply(struct viewer *viewer);
