// Checks that hold on a GPU and on the stand-in driver alike.
#pragma once

#include "support/test.h"

// A run that changes path every frame must take these, named with spaces between them, and each
// must give the first one's pixels. `arguments` must name a picture.
void check_paths_agree(const char *paths, const char *arguments, int tolerance);

// The same paths must write the cpu path's EXR of `arguments`, to a part in a hundred.
void check_paths_keep_the_light(const char *paths, const char *arguments);

// The scene moves and the exposure follows it, so a switch that lost either would show.
void check_switches_carry_the_exposure(const char *first_path, int tolerance);
