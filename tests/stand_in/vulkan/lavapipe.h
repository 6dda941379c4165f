// The driver under the Vulkan half.
#pragma once

#include <vulkan/vulkan_core.h>

#include "stand_in/stand_in.h"

#define LAVAPIPE(function, ...) ((PFN_##function)lavapipe_function(#function))(__VA_ARGS__)
#define MUST(function, ...) \
    DEMAND(LAVAPIPE(function, __VA_ARGS__) == VK_SUCCESS, "lavapipe failed in " #function)

PFN_vkVoidFunction lavapipe_function(const char *name);
