// The commands. A command that takes a run opens it, and the command's caller closes it.
#pragma once

#include "commands/run.h"

// Keeps a run's files apart: those that it writes from those that it reads, and from its summary.
// Call this before anything is opened or printed.
enum status outputs_prepare(const struct options *options);

// Scene time is frame / 60, so a run repeats exactly.
enum status command_render(struct run *run);

// The window system must have started, unless the run is served to a browser.
enum status command_window(struct run *run);

// It opens no engine, and closes what it has opened itself.
enum status command_report(struct run *run);

// The process must not have started a driver or a thread before command_bench or command_doctor.
enum status command_bench(struct run *run);
// Unless the vulkan path works, it returns STATUS_UNAVAILABLE, with no failure recorded.
enum status command_doctor(const struct options *options);
