// Jobs for children: each asks one API what it sees, and has no use for its argument.
#pragma once

#include "commands/doctor/facts.h"

// Each of these adds "devices" to its answer: a list, in which each has a "name" and a "uuid".
enum status survey_vulkan(const void *argument, json_t **answer);
enum status survey_opengl(const void *argument, json_t **answer);
// Only in a build with CUDA. It creates no context.
enum status survey_cuda(const void *argument, json_t **answer);

enum status survey_window_system(const void *argument, json_t **answer);
