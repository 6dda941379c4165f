// The options that set how the GPU is shared.
#pragma once

#include "commands/options/options.h"
#include "commands/options/table.h"

// False for a value that is not valid. Any other option is passed over.
bool apply_sharing(enum option_id id, const char *value, struct sharing *sharing);
