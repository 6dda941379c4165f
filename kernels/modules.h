// The kernels' machine code, embedded at build time.
#pragma once

#include "plan.h"

// A fatbin, as cuModuleLoadData takes it.
const void *module_fatbin(enum plan_module module);
