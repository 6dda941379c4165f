// A GPU as Vulkan or OpenGL reports it. What the API does not tell is empty.
#pragma once

#include <stdbool.h>

#include "base/uuid.h"

struct gpu_description {
    bool is_opengl, is_software;
    char name[256];
    char uuid[UUID_TEXT_BYTES];
    char driver[256], driver_version[256];
    char api_version[32];
    const char *presenter;
};
