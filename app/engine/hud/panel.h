// The HUD's main panel: the running path, its graph, and a table of the paths.
#pragma once

#include "engine/hud/contents.h"
#include "engine/hud/history.h"
#include "engine/hud/style.h"

// A frame that is too small for the panel gets only the path and its rate. *path_rows is set if the
// table takes clicks.
enum status panel_paint(struct overlay *overlay, struct fonts *fonts,
                        const struct hud_contents *contents, const struct history *history,
                        struct click_rows *path_rows);

// A panel that is one line of text, with its top left corner at (x, y).
enum status panel_paint_label(struct overlay *overlay, struct font *font, int x, int y,
                              const char *text);
