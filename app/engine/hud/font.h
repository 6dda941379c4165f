// Monospaced text, in the font that was embedded when the program was built.
#pragma once

#include <stdint.h>

#include "base/status.h"

#define FONT_CACHED_GLYPHS 256

struct font {
    int cell_width, line_height; // Whole pixels, so that every stem is equally sharp.
    uint32_t cached[FONT_CACHED_GLYPHS];
    uint8_t *coverage;
};

enum status font_open(struct font *font, int cell_width);
void font_close(struct font *font);

// A cell's coverage, from 0 to 255, in rows. It lasts until the next call.
const uint8_t *font_glyph(struct font *font, uint32_t codepoint);
