// What a window's keys do.
#pragma once

#include "engine/viewer.h"

// Gives the effects that are off the values that their keys will turn them on at.
void keys_set_first_values(struct viewer *viewer, struct effects *effects);

// Acts on the keys and the pointing that the display has gathered.
enum status keys_apply(struct viewer *viewer);

// Fills in the help overlay's lines.
void keys_describe(const struct viewer *viewer, struct hud_contents *contents);
