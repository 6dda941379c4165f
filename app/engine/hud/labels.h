// What is written on a view's images.
#pragma once

#include "engine/hud/contents.h"
#include "engine/hud/style.h"

// Each image's caption, and a colour bar unless its range and colours are its type's own.
enum status labels_paint(struct overlay *overlay, struct font *font,
                         const struct hud_contents *contents);

// Writes the values that are under the pointer next to the pointer.
enum status labels_paint_pointers(struct overlay *overlay, struct font *font,
                                  const struct hud_contents *contents);
