// The kernels' machine code, embedded at build time.
#pragma once

#include "plan.h"

struct fatbin {
    const void *code;
    size_t bytes;
};

struct fatbin module_fatbin(enum plan_module module);
