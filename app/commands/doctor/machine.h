// What can be learnt with no driver loaded.
#pragma once

#include "base/json.h"

// From /dev, /proc, /run and /sys under `root`, which is "" for this machine's own.
json_t *describe_machine(const char *root);

// The variables that steer CUDA, and those that choose a graphics driver.
json_t *describe_driver_environment(void);
