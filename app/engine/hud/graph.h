// The rolling graph: a bar for each frame, stacked by stage, with the latest on the right.
#pragma once

#include "engine/hud/history.h"
#include "engine/hud/style.h"

extern const struct colour stage_colours[STAGE_COUNT];

void graph_paint(struct canvas canvas, struct font *font, struct box box,
                 const struct history *history);
