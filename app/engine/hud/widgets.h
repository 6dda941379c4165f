// The controls, one to a row, at the top right.
#pragma once

#include "engine/hud/contents.h"
#include "engine/hud/style.h"

struct click_rows widgets_place(const struct fonts *fonts, const struct hud_contents *contents);

enum status widgets_paint(struct overlay *overlay, struct fonts *fonts,
                          const struct hud_contents *contents, struct box first_row);
