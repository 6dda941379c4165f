#pragma once

#include "engine/hud/canvas.h"

#define COLOUR_PANEL ((struct colour){12, 14, 20, 222})
#define COLOUR_TEXT ((struct colour){240, 242, 246, 255})
#define COLOUR_QUIET ((struct colour){165, 172, 186, 255})
#define COLOUR_FAINT ((struct colour){255, 255, 255, 26})
#define COLOUR_ACCENT ((struct colour){255, 214, 120, 255})

// The two sizes of text. Every length in the HUD follows from the body's cell.
struct fonts {
    struct font body, heading;
};

// Around a panel, and inside its edge.
static inline int spacing_of(const struct fonts *fonts)
{
    return fonts->body.cell_width * 3 / 2;
}
