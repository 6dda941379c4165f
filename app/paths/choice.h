// From --path to a running path.
#pragma once

#include "cli/options.h"
#include "paths/path.h"

// Which Vulkan device serves these options best.
struct adapter_choice path_adapter_choice(const struct options *options);

// PATH_AUTO takes the first that works, and says which and why. Any other never falls back.
enum status path_open(enum path_choice choice, const struct path_setup *setup, struct path **out);
void path_close(struct path **path);
