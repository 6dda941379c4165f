// Takes a user's arrays into a view's own memory. Each function does one element.
#pragma once

#include "colours.h"

// Images ------------------------------------------------------------------------------------------

// A batch of images is surveyed, and copied with its numbers as they are.
struct take_images_params {
    struct strided_array source;
    int64_t image_stride; // In bytes.
    struct kernel_size size;
    int count;
    uint64_t floor, ceiling; // As key_of gives them. A number beyond them counts as clipped.
    char *copies;            // Compact. With NULL, there is only the survey.
    struct survey *surveys;  // One for each image.
};

ON_EITHER void take_pixel(const struct take_images_params *p, int image, uint32_t pixel,
                          struct survey *survey)
{
    struct strided_array array = p->source;
    array.data += image * p->image_stride;
    const uint32_t width = (uint32_t)p->size.width, y = pixel / width, x = pixel % width;
    const size_t first =
        ((size_t)image * width * (size_t)p->size.height + pixel) * (size_t)array.channels;
    bool is_clipped = false;
    for (int c = 0; c < array.channels; c++) {
        const uint64_t bits = bits_at(&array, y, x, c);
        if (p->copies)
            store_bits(p->copies + (first + (size_t)c) * (size_t)array.element_bytes,
                       array.element_bytes, bits);
        const uint64_t key = key_of(number_of(array.type, bits));
        if (c == 3 || !is_key_finite(key))
            continue;
        survey->highest = key > survey->highest ? key : survey->highest;
        survey->lowest_inverted = ~key > survey->lowest_inverted ? ~key : survey->lowest_inverted;
        is_clipped = is_clipped || key < p->floor || key > p->ceiling;
    }
    const uint32_t alpha = as_byte(alpha_at(&array, y, x), 0);
    survey->alphas |= (alpha > 0 ? ALPHA_ABOVE_ZERO : 0) | (alpha < 255 ? ALPHA_BELOW_ONE : 0);
    survey->clipped_count += is_clipped;
}

// Geometry ----------------------------------------------------------------------------------------

#define SAMPLE_SIZE ARRAY_BLOCK
#define MOST_SAMPLE_TRIES 4096

// A shape is stored as this, then its vertices, and then three uint32_t for each triangle or line.
struct geometry_header {
    double origin[3]; // Subtracted from each position, so that a float can hold the rest.
    struct survey colours;
    // A sample of the drawn positions, from all over the array. A slot that found none is NaN.
    double sample[SAMPLE_SIZE][3];
};

struct stored_vertex {
    float x, y, z;   // All NaN if any is not finite.
    uint32_t colour; // RGBA8. Its alpha is 0 if it was not given one.
};

#define NO_VERTEX UINT32_MAX

// Row i is at (i / width, i % width).
struct rows {
    struct strided_array array;
    uint32_t width;
};

struct take_geometry_params {
    struct rows positions, colours;
    struct strided_array indices; // With no data, the elements are lines that join the vertices.
    uint32_t vertex_count, element_count;
    bool has_elements; // The shape is then not points, even if element_count is 0.
    struct scale scale;
    struct geometry_header *target;
};

// With two coordinates, z is 0. A fourth is not used.
ON_EITHER bool position_at(const struct rows *positions, uint32_t i, double out[3])
{
    for (int axis = 0; axis < 3; axis++)
        out[axis] =
            axis < positions->array.channels
                ? element_at(&positions->array, i / positions->width, i % positions->width, axis)
                : 0;
    return isfinite(out[0]) && isfinite(out[1]) && isfinite(out[2]);
}

// A line's third corner is its second.
ON_EITHER uint32_t corner_of(const struct take_geometry_params *p, uint32_t element, int corner)
{
    const double index = !p->indices.data ? element + (corner > 0)
                                          : element_at(&p->indices, element, 0,
                                                       corner < p->indices.channels ? corner : 1);
    return index >= 0 && index < p->vertex_count ? (uint32_t)index : NO_VERTEX;
}

// An item is a point, or a corner of an element.
ON_EITHER bool find_drawn_position(const struct take_geometry_params *p, uint32_t item,
                                   double out[3])
{
    if (!p->has_elements)
        return position_at(&p->positions, item, out);
    for (int i = 1; i <= 3; i++) { // The item's own corner comes last, and stays in `out`.
        const uint32_t vertex = corner_of(p, item / 3, (int)((item + (uint32_t)i) % 3));
        if (vertex == NO_VERTEX || !position_at(&p->positions, vertex, out))
            return false;
    }
    return true;
}

ON_EITHER uint32_t scrambled(uint32_t number)
{
    for (int round = 0; round < 3; round++)
        number = (number ^ number >> 15) * 0x9e3779b1u + 0x7f4a7c15u;
    return number;
}

// Items are tried at random, since any fixed step would line up with some scan's rows. A large
// region of NaNs is thus soon passed, and with far more tries than items, a lone point is found.
ON_EITHER void take_sample(const struct take_geometry_params *p, uint32_t slot)
{
    const uint64_t items = p->has_elements ? 3 * p->element_count : p->vertex_count;
    const bool takes_all = items <= SAMPLE_SIZE;
    const uint64_t tries = takes_all ? items : 16 * items;
    double *out = p->target->sample[slot];
    for (uint32_t i = slot; i < tries && i < SAMPLE_SIZE * MOST_SAMPLE_TRIES; i += SAMPLE_SIZE) {
        if (find_drawn_position(p, takes_all ? i : (uint32_t)(scrambled(i) * items >> 32), out))
            return;
    }
    out[0] = out[1] = out[2] = NAN;
}

// Only types wider than a float have digits that an origin would save. The origin must be found
// before the vertices are taken. With no origin, the sample is taken along with the vertices.
ON_EITHER bool needs_origin(const struct take_geometry_params *p)
{
    return p->positions.array.element_bytes >= 4 && p->positions.array.type != ELEMENT_FLOAT32;
}

// Needs the whole sample. The origin is the sample's median, so no stray point can become it.
ON_EITHER void offer_as_origin(const struct take_geometry_params *p, uint32_t slot)
{
    struct geometry_header *header = p->target;
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t own = key_of(header->sample[slot][axis]);
        uint32_t found = 0, lower = 0;
        for (uint32_t other = 0; other < SAMPLE_SIZE; other++) {
            const uint64_t key = key_of(header->sample[other][axis]);
            found += is_key_finite(key);
            lower += is_key_finite(key) && (key < own || (key == own && other < slot));
        }
        if (found == 0 ? slot == 0 : is_key_finite(own) && lower == found / 2)
            header->origin[axis] = found == 0 ? 0 : header->sample[slot][axis];
    }
}

ON_EITHER void take_sample_with_no_origin(const struct take_geometry_params *p, uint32_t slot)
{
    take_sample(p, slot);
    if (slot < 3)
        p->target->origin[slot] = 0;
}

ON_EITHER void take_vertex(const struct take_geometry_params *p, uint32_t i,
                           const struct scale *scale)
{
    const struct rows *colours = &p->colours;
    double at[3];
    (void)position_at(&p->positions, i, at);
    for (int axis = 0; needs_origin(p) && axis < 3; axis++)
        at[axis] -= p->target->origin[axis];
    struct stored_vertex vertex = {(float)at[0], (float)at[1], (float)at[2], 0};
    if (!(isfinite(vertex.x) && isfinite(vertex.y) && isfinite(vertex.z)))
        vertex.x = vertex.y = vertex.z = NAN;
    if (colours->array.data)
        vertex.colour =
            bytes_at(&colours->array, scale, i / colours->width, i % colours->width) | OPAQUE;
    ((struct stored_vertex *)(p->target + 1))[i] = vertex;
}

ON_EITHER void take_element(const struct take_geometry_params *p, uint32_t i)
{
    uint32_t *indices = (uint32_t *)((struct stored_vertex *)(p->target + 1) + p->vertex_count);
    for (int corner = 0; corner < 3; corner++)
        indices[3 * (size_t)i + (size_t)corner] = corner_of(p, i, corner);
}
