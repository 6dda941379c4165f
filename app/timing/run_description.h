// The JSON beside a timings file: what was run, and on what.
#pragma once

#include <stdio.h>

#include "cuda/description.h"
#include "graphics/graphics.h"

void run_description_write(FILE *stream, const struct options *options, enum path_id path,
                           const struct graphics *graphics, const struct cuda_description *cuda);
