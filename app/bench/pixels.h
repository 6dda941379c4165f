// A time counts only if the picture was right.
#pragma once

#include "results/results.h"

// Both are RGBA8. Pictures that two APIs rasterised are not `drawn_alike`, and may differ at edges.
struct pixel_check pixels_compare(const uint8_t *actual, const uint8_t *expected,
                                  struct extent size, bool is_drawn_alike);

// Fails if any path's check did.
enum status pixels_verdict(const struct results *results);
