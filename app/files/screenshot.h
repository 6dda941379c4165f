// Saves frames as PNGs while more are waiting to be made, so speed counts for more than size.
#pragma once

#include "engine/viewer.h"

enum status snapshot_save_png(const struct snapshot *snapshot, const char *name);

// For the P key: saves the last frame under a new name. If the file cannot be written, the user is
// told, but the call succeeds, so that the window stays open.
enum status screenshot_take(struct viewer *viewer);
