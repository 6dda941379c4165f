// The converter's work on a GPU. In a build without CUDA, all memory is the host's.
#pragma once

#include "view/converter.h"

// Marks the end of some work on a GPU. Zeroed, it has been passed.
struct marker {
    struct baton_context *context;
    struct CUevent_st *event;
};

#if BATON_WITH_CUDA
// What CUDA knows nothing of is the host's.
enum status device_holding(const void *address, int *out);

// Loads the kernels for that GPU, which otherwise waits for their first use.
enum status converter_prepare(struct converter *converter, int device);
void converter_close(struct converter *converter);

enum status cuda_take_image(struct converter *converter, struct place place,
                            struct take_image_params params);
enum status cuda_take_geometry(struct converter *converter, struct place place,
                               struct take_geometry_params params);
enum status cuda_fit_image(struct converter *converter, struct place place,
                           struct fit_image_params params);

// Later work at `place` follows the marker, which is then moved to that GPU, or for the host,
// zeroed.
enum status marker_follow(struct marker *marker, struct converter *converter, struct place place);
enum status marker_set(const struct marker *marker, struct place place);
enum status marker_query(const struct marker *marker, bool *is_passed);
enum status marker_await(const struct marker *marker);
void marker_destroy(struct marker *marker);
#else
#define device_holding(address, out) ((void)(address), *(out) = ON_HOST, STATUS_OK)
#define converter_prepare(converter, device) FAIL_NO_TOOLKIT()
#define converter_close(converter) ((void)(converter))
#define cuda_take_image(converter, ...) ((void)(converter), FAIL_NO_TOOLKIT())
#define cuda_take_geometry cuda_take_image
#define cuda_fit_image cuda_take_image
#define marker_follow(marker, converter, place) STATUS_OK
#define marker_set(marker, place) ((void)(place), STATUS_OK)
#define marker_query(marker, is_passed) (*(is_passed) = true, STATUS_OK)
#define marker_await(marker) ((void)(marker), STATUS_OK)
#define marker_destroy(marker) ((void)(marker))
#endif
