// baton doctor: what this machine can do, and what to fix.
#pragma once

#include "commands/options/options.h"

// Prints its findings. Unless the vulkan path works, it then returns STATUS_UNAVAILABLE, with no
// failure recorded. The process must not have loaded a GPU driver.
enum status run_doctor(const struct options *options);
