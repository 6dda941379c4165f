// The kernels' machine code, embedded at build time.
#pragma once

#include "plan.h"

struct fatbin module_fatbin(enum plan_module module);

// Every kernel that samples a texture, as wide_handles.cu says. Zeroed if the toolkit cannot build
// it.
struct fatbin wide_handles_module(void);

// user_maths.cuh and then user.cuh, as one text. Free it when done; NULL if there is no memory.
char *user_prelude(void);

// arrays.cu, which is in no plan.
const void *arrays_module(void);
