// The heavy frame: the 3D scene and the effects, each with synthetic_load to bring it to a given
// length.
#pragma once

#include "commands/run.h"

// Finds on that path how much synthetic_load --heavy asks for, and leaves the session with it, so
// that every path then does the same work. A stage that is already too long gets next to none.
enum status heavy_load(struct session *session, enum path_id id);
