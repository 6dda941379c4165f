// A GPU's names. Its UUID is the one that Vulkan, OpenGL and CUDA share.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define UUID_BYTES 16
#define UUID_TEXT_BYTES 37

void uuid_format(const uint8_t bytes[UUID_BYTES], char text[UUID_TEXT_BYTES]);

// Finds the UUID in `text`, after the "GPU-" that nvidia-smi puts first. NULL if it is not one.
const char *uuid_in(const char *text);

#define DEVICE_NAMES "cuda:N, a Vulkan device's index, or a UUID"
bool is_device_name(const char *text);

// N for "cuda:N", and 0 for "cuda". It is -1 for any other name, and for NULL.
int cuda_index_in(const char *name);

// Which CUDA device a GPU is, or -1 if CUDA does not see it.
typedef int (*cuda_index_function)(const uint8_t uuid[UUID_BYTES]);
