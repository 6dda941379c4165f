// Moves frames through a session's path: --in-flight of them at once, shown --lag late.
#pragma once

#include "commands/run.h"

// Waits for a free slot and for --fps. The next frame then need not.
enum status frames_await_turn(struct session *session);

// Awaits the turn, makes a frame, and shows the frame whose turn it is.
enum status frames_submit(struct session *session, struct frame_request request);

// Shows and finishes every frame in flight, and pauses any background work.
enum status frames_drain(struct session *session);

// Where the before/after split is, or 0.
int32_t frames_split_column(const struct session *session);
