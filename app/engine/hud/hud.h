// The HUD. The CPU paints it ten times a second, into an overlay that either graphics API lays over
// the finished frame, so every path has the same one.
#pragma once

#include "engine/hud/contents.h"
#include "engine/hud/history.h"
#include "engine/hud/style.h"

// Zeroed, it is ready.
struct hud {
    struct history history;
    struct fonts fonts;
    struct overlay overlay;
    struct click_rows control_rows, path_rows;
    double due_at; // On clock_us(), as are the next two.
    double summary_due_at, message_ends_at;
    char message[LINE_BYTES];
};

void hud_destroy(struct hud *hud);

// Shows a line for as long as it takes to read, even while the rest is hidden.
void hud_say(struct hud *hud, const char *message);

// For a change that should show in the next frame.
void hud_hurry(struct hud *hud);
bool hud_is_hurried(const struct hud *hud);

bool hud_is_due(const struct hud *hud);
enum status hud_paint(struct hud *hud, const struct hud_contents *contents);

// NULL if there is nothing to show.
const struct overlay *hud_overlay(const struct hud *hud);
