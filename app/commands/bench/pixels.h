// A time counts only if the picture was right.
#pragma once

#include "measure/results/results.h"
#include "scene/picture.h"

// Both are RGBA8. Pictures that two APIs rasterised are not `drawn_alike`, and may differ at edges.
struct pixel_check pixels_compare(const uint8_t *actual, const uint8_t *expected,
                                  struct extent size, bool is_drawn_alike);

// Fails unless `actual` is what the C reference makes of the picture, as a first frame.
enum status pixels_match_reference(const uint8_t *actual, const struct picture *picture,
                                   const struct effects *effects);

// Fails if any path's check did.
enum status pixels_verdict(const struct results *results);
