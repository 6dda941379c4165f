// A view's controls, one to a row, at the top right.
#pragma once

#include "engine/hud/contents.h"
#include "engine/hud/style.h"

// *rows is set to the first row's place.
enum status widgets_paint(struct overlay *overlay, struct fonts *fonts,
                          const struct hud_contents *contents, struct box *rows);
