// The heavy frame: the 3D scene and the effects, each with a synthetic load that brings it to a
// given length.
#pragma once

#include "commands/bench/comparison.h"

// Finds on that path how much load --heavy asks for, and leaves the engine with it, so that every
// path then does the same work. A stage that is already too long gets next to none.
enum status heavy_load(struct bench *bench, enum path_id id);
