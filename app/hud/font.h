// Monospaced text, from a TrueType font on the system, or with none, from stb_easy_font.
#pragma once

#include <stdint.h>

#include "core/status.h"

#define FONT_CACHED_GLYPHS 256

struct font {
    int cell_width, line_height; // Whole pixels, so that every stem is equally sharp.
    struct typeface *typeface;   // NULL with the built-in font.
    uint32_t cached[FONT_CACHED_GLYPHS];
    uint8_t *coverage;
};

// $BATON_FONT names a file to take before the system's, or is "built-in".
enum status font_open(struct font *font, int cell_width);
void font_close(struct font *font);

// A cell's coverage, from 0 to 255, in rows. It lasts until the next call.
const uint8_t *font_glyph(struct font *font, uint32_t codepoint);
