// The kernels' machine code, embedded at build time.
#pragma once

#include "plan.h"

struct fatbin module_fatbin(enum plan_module module);

// Every kernel that samples a texture, built again for Vulkan: see wide_handles.cu. The result is
// zeroed if the toolkit cannot build that file.
struct fatbin wide_handles_module(void);

// user_maths.cuh and then user.cuh, as one text. Free it when done; NULL if there is no memory.
char *user_prelude(void);

// Takes the log of a failed compilation, and strikes from the prelude each helper's name that the
// file has used for something of its own. Returns true if it struck any: then compile again.
bool user_prelude_give_way(char *prelude, const char *log);

// arrays.cu, which is in no plan.
const void *arrays_module(void);
