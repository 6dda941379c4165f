// GLFW, with its Vulkan functions and without the system's OpenGL header.
#pragma once

#include "gpu/vulkan/loader.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
