// What changes between frames. Each of these first drains the frames in flight.
#pragma once

#include "commands/run.h"

// Also for vsync that has changed in session->options.
enum status change_size(struct session *session, struct extent size);

// For a window, before each frame. If a new size fails, for want of memory say, that is told of
// once, and frames of the old size are stretched to fit.
enum status change_size_if_possible(struct session *session, struct extent size);

// If the path cannot run them, that is told of, and the old ones stay.
enum status change_effects(struct session *session, struct effects effects);
enum status change_sharing(struct session *session, struct sharing sharing);

// Tells of those that cannot be had, and passes over them.
enum status change_to_next_policy(struct session *session);

// Before each of a window's frames: takes up --kernel's file if it has been saved, and compiles.
enum status change_kernel_if_saved(struct session *session);

// A path that is not available is told of, and the current one keeps running.
enum status change_path(struct session *session, enum path_id id);

// Passes over those that are not available.
enum status change_to_next_path(struct session *session);

// Before each frame: the above, if --cycle says that it is time.
enum status change_path_if_due(struct session *session);

// A file that cannot be shown is told of, and the scene stays.
enum status change_picture(struct session *session, const char *file);
