// Marks the end of some work on a GPU.
#pragma once

#include "view/converter.h"

// Zeroed, it has been passed.
struct marker {
    struct baton_context *context;
    struct CUevent_st *event;
};

#if BATON_WITH_CUDA
// Later work at `place` follows the marker, which is then moved to that GPU, or for the host,
// zeroed.
enum status marker_follow(struct marker *marker, struct converter *converter, struct place place);
enum status marker_set(const struct marker *marker, struct place place);
enum status marker_query(const struct marker *marker, bool *is_passed);
enum status marker_await(const struct marker *marker);
void marker_destroy(struct marker *marker);
#else
#define marker_follow(marker, converter, place) STATUS_OK
#define marker_set(marker, place) ((void)(place), STATUS_OK)
#define marker_query(marker, is_passed) (*(is_passed) = true, STATUS_OK)
#define marker_await(marker) ((void)(marker), STATUS_OK)
#define marker_destroy(marker) ((void)(marker))
#endif
