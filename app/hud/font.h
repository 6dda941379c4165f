// Monospaced text, from a TrueType font or, with none, from stb_easy_font.
#pragma once

#include <stdint.h>

#include "core/status.h"
#include "hud/typeface.h"

#define FONT_CACHED_GLYPHS 256

struct font {
    int cell_width, line_height; // Whole pixels, so that every stem is equally sharp.
    const struct typeface *typeface;
    uint32_t cached[FONT_CACHED_GLYPHS];
    uint8_t *coverage;
};

// `typeface` must outlive the font. NULL is the built-in one.
enum status font_open(struct font *font, const struct typeface *typeface, int cell_width);
void font_close(struct font *font);

// A cell's coverage, from 0 to 255, in rows. It lasts until the next call.
const uint8_t *font_glyph(struct font *font, uint32_t codepoint);
