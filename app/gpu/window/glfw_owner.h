// GLFW has one state for the process, with no lock and no count of its users. A view and its caller
// would run each other's callbacks, and whichever ended first would take the other's windows.
#pragma once

#include <stdbool.h>

// Whether someone else has started GLFW, or the executable is linked to call it. Ask only while
// Baton itself has not started GLFW.
bool glfw_is_the_programs(void);
