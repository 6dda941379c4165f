// A colour lookup table, as a .cube file describes one. docs/effects.md has the formulas.
#pragma once

#include <stdint.h>

#define LUT_MAX_CURVE_SIZE 65536
#define LUT_MAX_CUBE_SIZE 256

struct lut_table {
    uint32_t size;         // Entries along an axis, from 2 up; or 0 if there is no such table.
    float low[3], high[3]; // Each channel's input at the first entry and the last; low < high.
    // RGB, finite, but not always from 0 to 1. The fourth float is padding, so that a kernel can
    // read an entry with one load.
    float (*entries)[4];
};

// A LUT has either table, or both. The curves apply first.
struct lut {
    const char *name;        // For people.
    struct lut_table curves; // `size` entries: a curve for each channel.
    struct lut_table cube;   // `size` cubed: red changes fastest, then green.
};
