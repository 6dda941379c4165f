// What a window's keys do.
#pragma once

#include "commands/run.h"

#define CAPTURE_NAME_BYTES 48

struct controls {
    struct session *session;
    bool is_paused;
    bool shows_help;
    bool wants_screenshot;
    float bloom; // What its key turns it back on to.
    char capture_name[CAPTURE_NAME_BYTES];
};

struct controls controls_for(struct session *session);

// Acts on the input that the display has gathered.
enum status controls_apply(struct controls *controls);

// Fills in the help overlay's lines.
void controls_describe(struct hud_view *view);
