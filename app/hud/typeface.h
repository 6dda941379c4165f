// A monospaced TrueType font file, through stb_truetype.
#pragma once

#include <stdint.h>

struct typeface;

// $BATON_FONT names a file to take before the system's, or is "built-in". NULL if there is none to
// take. Free it with free().
struct typeface *typeface_find(void);

// Into a cleared cell, at the size at which a letter's advance is the cell's width.
void typeface_draw(const struct typeface *typeface, uint32_t codepoint, int baseline, uint8_t *cell,
                   int width, int height);
