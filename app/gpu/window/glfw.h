// GLFW, with its Vulkan functions and without the system's OpenGL header.
#pragma once

#include <volk.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
