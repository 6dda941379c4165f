// What the kernels of arrays.cu do, on the host.
#pragma once

#include "arrays.h"
#include "compose.h"

void reference_take_images(struct take_images_params params);
void reference_compose(struct compose_params params); // Light goes into `rows` too.
void reference_flatten(struct flatten_params params);
void reference_sample_geometry(struct take_geometry_params params);
void reference_take_geometry(struct take_geometry_params params);
