// A GPU's UUID: the one name for it that Vulkan, OpenGL and CUDA share.
#pragma once

#include <stdint.h>

#define UUID_BYTES 16
#define UUID_TEXT_BYTES 37

void uuid_format(const uint8_t bytes[UUID_BYTES], char text[UUID_TEXT_BYTES]);

// Finds the UUID in `text`, after the "GPU-" that nvidia-smi puts first. NULL if it is not one.
const char *uuid_in(const char *text);

// Which CUDA device a GPU is, or -1 if CUDA does not see it.
typedef int (*cuda_index_function)(const uint8_t uuid[UUID_BYTES]);
