// The passes that follow the scene, in either API. Each is built only if the run may need it.
#pragma once

#include "commands/options/options.h"

struct renderer_extras {
    bool stamp;
    bool synthetic_load;
};

static inline struct renderer_extras renderer_extras_for(const struct options *options)
{
    return (struct renderer_extras){options->verify, options->command == COMMAND_BENCH};
}
