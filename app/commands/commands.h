// The two ways to drive a session. Both leave no frame in flight when they succeed.
#pragma once

#include "commands/run.h"

// Scene time is frame / 60, so a run repeats exactly.
enum status run_headless(struct session *session);

// Scene time is real time.
enum status run_window(struct session *session);
