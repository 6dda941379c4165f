// What the kernels of arrays.cu do, on the host.
#pragma once

#include "arrays.h"

void reference_take_image(struct take_image_params params);
// Into compact rows, in place of the surface.
void reference_fit_image(struct fit_image_params params, void *rows);
void reference_take_geometry(struct take_geometry_params params);
