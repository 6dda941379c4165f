#include "commands/bench/test_picture.h"

#include <math.h>
#include <stdlib.h>

#include "reference/encoding.h"
#include "reference/parallel.h"

#define TILE 61 // Pixels. A prime, so that no edge keeps step with a kernel's blocks.
#define LUT_SIZE 33
#define TILES_PER_LIGHT 23

// From 0 to 1, and unrelated for any two arguments.
static float noise(uint32_t x, uint32_t y, uint32_t layer)
{
    uint32_t bits = x * 0x9e3779b1u + y * 0x85ebca77u + layer * 0xc2b2ae3du;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    bits = (bits ^ bits >> 12) * 0x297a2d39u;
    return (float)(bits >> 8) / (1 << 24);
}

static void paint_row(void *argument, int row)
{
    const struct picture *picture = argument;
    const uint32_t y = (uint32_t)row;
    const float daylight = exp2f(1 - 5 * (float)y / (float)picture->size.height);
    uint16_t *out = picture->pixels + 4 * (size_t)y * picture->size.width;

    for (uint32_t x = 0; x < picture->size.width; x++, out += 4) {
        const int across = (int)(x % TILE) - TILE / 2;
        const int down = (int)(y % TILE) - TILE / 2;
        const int distance_squared = across * across + down * down;
        const bool is_light =
            distance_squared < 20 && noise(x / TILE, y / TILE, 3) * TILES_PER_LIGHT < 1;
        const float rings = 0.7f + 0.3f * (float)(distance_squared % 97) / 97;
        for (uint32_t channel = 0; channel < 3; channel++) {
            const float paint = 0.05f + noise(x / TILE, y / TILE, channel);
            const float grain = 0.9f + 0.2f * noise(x, y, channel);
            out[channel] = half_from_float(paint * grain * (is_light ? 200 : daylight * rings));
        }
        out[3] = half_from_float(1);
    }
}

enum status test_picture_create(struct extent size, struct picture *out)
{
    TRY(picture_allocate(size, out));
    out->is_scene_light = true;
    parallel_rows((int)size.width, (int)size.height, paint_row, out);
    return STATUS_OK;
}

enum status test_lut_create(struct lut *out)
{
    const size_t side = LUT_SIZE;
    *out = (struct lut){.cube = {.size = LUT_SIZE, .high = {1, 1, 1}}};
    out->cube.entries = calloc(side * side * side, sizeof *out->cube.entries);
    if (!out->cube.entries)
        return FAIL_NO_MEMORY();
    for (size_t i = 0; i < side * side * side; i++) {
        const size_t place[3] = {i % side, i / side % side, i / side / side};
        for (int channel = 0; channel < 3; channel++) {
            const float own = (float)place[channel] / (LUT_SIZE - 1);
            const float next = (float)place[(channel + 1) % 3] / (LUT_SIZE - 1);
            out->cube.entries[i][channel] = 0.8f * own * own * (3 - 2 * own) + 0.2f * next;
        }
    }
    return STATUS_OK;
}
