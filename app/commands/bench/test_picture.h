#pragma once

#include "lut.h"
#include "scene/picture.h"

// A GPU can move flat colour faster than a photograph, so this has what a photograph has at any
// size: gradients, hard edges, fine texture, grain, and lights far brighter than white.
enum status test_picture_create(struct extent size, struct picture *out);

// A cube of size 33, the commonest, in which each channel bends and bleeds into the next.
enum status test_lut_create(struct lut *out);
