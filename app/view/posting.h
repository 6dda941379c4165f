// What showing images and giving geometry share: checking the caller's arrays, and posting them.
#pragma once

#include "view/calls.h"

#define ARRAY_KEEPS_CONTENT (1u << 31) // A flag: the view goes on showing images, or the scene.

#define ANY_TYPE (~0u)
#define CHANNEL_COUNTS (1u << 1 | 1u << 3 | 1u << 4)

// What an array must be.
struct role {
    const char *name, *expected;
    int dimensions;
    uint32_t types, last_sizes; // Sets of bits: the types, and the last dimension's sizes.
    int64_t least, most;        // The bounds of the other dimensions' sizes.
};

enum status array_describe(const baton_view_array *array, const struct role *role,
                           struct strided_array *out);

// Describes a copy of the array at `data`, in rows that are `width` pixels long, with no gaps.
struct strided_array array_compacted(struct strided_array array, const void *data, int width);

// `given` may be NULL.
enum status array_scale(const baton_view_scale *given, const struct strided_array *array,
                        struct scale *out);

// The parameters to survey one image. The caller must still say where the surveys and copies go.
struct take_images_params array_survey_params(const struct stored_image *image);

// Call this before a conversion at `place`.
enum status array_check_place(baton_view *view, struct place place, uint32_t flags);

// Takes the view's turn to post. A closed view posts nothing, and has no turns.
bool array_take_turn(baton_view *view);

// Calls inbox_post, and tells the view of the new array. The turn goes on until array_end_turn.
enum status array_deliver(baton_view *view, struct inbox *inbox, struct place place,
                          struct staging_buffer *buffer, enum status converted, uint32_t flags);
enum status array_end_turn(baton_view *view, enum status status);
