// What to tell someone whose Vulkan or OpenGL finds no GPU.
#pragma once

#include <dlfcn.h>

// Where CUDA's library is, so is NVIDIA's driver, and installing it again in a container breaks it.
static inline const char *graphics_driver_advice(void)
{
    return dlopen("libcuda.so.1", RTLD_LAZY)
               ? "NVIDIA's driver may be here without its graphics half: start a container with "
                 "NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics, or on a host add the "
                 "driver's Vulkan and OpenGL libraries"
               : "Install your GPU's driver, or Mesa's (mesa-vulkan-drivers) to run without one";
}
