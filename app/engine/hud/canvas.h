// Rectangles and text, painted by the CPU into a patch of an overlay.
#pragma once

#include "base/overlay.h"
#include "base/text.h"
#include "engine/hud/font.h"

struct colour {
    uint8_t red, green, blue, alpha;
};

// Whatever falls outside the canvas is clipped.
struct canvas {
    uint32_t *pixels;
    int width, height;
};

// Adds a patch of one colour at `place` in the frame. The canvas lasts until the next is added.
enum status canvas_add(struct overlay *overlay, struct box place, struct colour colour,
                       struct canvas *out);

void canvas_fill(struct canvas canvas, struct box box, struct colour colour);

// One line of UTF-8, from the box's corner. What is wider than the box ends in dots.
void canvas_write(struct canvas canvas, struct font *font, struct box box, struct colour colour,
                  const char *text);

// Where the line that starts at `text` ends if it has `columns` cells: before a newline, or
// after a word if it can.
const char *text_line_end(const char *text, int columns);
