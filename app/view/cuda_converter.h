// The converter's work on a GPU. In a build without CUDA, all memory is the host's.
#pragma once

#include "view/converter.h"

#if BATON_WITH_CUDA
// Sets all of the place but its stream. What CUDA knows nothing of is the host's.
enum status find_place(const void *address, struct place *out);

// Loads that GPU's kernels now, and not at their first use.
enum status converter_prepare(struct converter *converter, int device);
void converter_close(struct converter *converter);

enum status cuda_take_image(struct converter *converter, struct place place,
                            struct take_image_params params);
enum status cuda_take_geometry(struct converter *converter, struct place place,
                               struct take_geometry_params params);
#else
#define find_place(address, out) ((void)(address), (out)->device = ON_HOST, STATUS_OK)
#define converter_prepare(converter, device) FAIL_NO_TOOLKIT()
#define converter_close(converter) ((void)(converter))
#define cuda_take_image(converter, ...) ((void)(converter), FAIL_NO_TOOLKIT())
#define cuda_take_geometry cuda_take_image
#endif
