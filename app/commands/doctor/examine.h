// Gathers the facts. Only children load a driver, one child at a time.
#pragma once

#include "commands/doctor/facts.h"
#include "commands/options/options.h"

struct examination {
    const struct options *options;
    const char *root; // As describe_machine takes it.
    unsigned seconds; // The time limit of each child.
};

// Release *facts even if this fails.
enum status examine(const struct examination *examination, json_t **facts);
