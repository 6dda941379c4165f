#include "steps.h"

// Where a value falls along one of a table's axes.
struct place {
    size_t cell;
    float fraction;
};

static struct place place_of(const struct lut_table *table, int channel, float value)
{
    const float range = table->high[channel] - table->low[channel];
    const float last = (float)(table->size - 1);
    const float position = saturated((value - table->low[channel]) / range) * last;
    const float cell = fminf(floorf(position), last - 1);
    return (struct place){(size_t)cell, position - cell};
}

static float through_curve(const struct lut_table *curves, int channel, float value)
{
    const struct place at = place_of(curves, channel, value);
    return curves->entries[at.cell][channel] * (1 - at.fraction) +
           curves->entries[at.cell + 1][channel] * at.fraction;
}

static struct rgb entry_of(const struct lut_table *cube, size_t index)
{
    const float *entry = cube->entries[index];
    return (struct rgb){entry[0], entry[1], entry[2]};
}

// Walks from the cell's first corner to its last, one axis at a time, largest fraction first.
static struct rgb through_cube(const struct lut_table *cube, struct rgb colour)
{
    const size_t steps[3] = {1, cube->size, (size_t)cube->size * cube->size};
    struct place axes[3] = {place_of(cube, 0, colour.r), place_of(cube, 1, colour.g),
                            place_of(cube, 2, colour.b)};
    size_t corner = axes[0].cell * steps[0] + axes[1].cell * steps[1] + axes[2].cell * steps[2];
    struct rgb sum = {0};
    float previous = 1;
    for (int step = 0; step < 3; step++) {
        int next = 0;
        for (int axis = 1; axis < 3; axis++)
            next = axes[axis].fraction > axes[next].fraction ? axis : next;
        sum = rgb_add(sum, entry_of(cube, corner), previous - axes[next].fraction);
        previous = axes[next].fraction;
        corner += steps[next];
        axes[next].fraction = -1; // This axis has been walked.
    }
    return rgb_add(sum, entry_of(cube, corner), previous);
}

struct rgb reference_look_up(const struct lut *lut, struct rgb colour)
{
    if (lut->curves.size > 0)
        colour = (struct rgb){through_curve(&lut->curves, 0, colour.r),
                              through_curve(&lut->curves, 1, colour.g),
                              through_curve(&lut->curves, 2, colour.b)};
    if (lut->cube.size > 0)
        colour = through_cube(&lut->cube, colour);
    return rgb_map(colour, saturated);
}
