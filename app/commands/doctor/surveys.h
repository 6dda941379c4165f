// Where the facts come from: the machine's files, each API, and a trial of each path.
#pragma once

#include "commands/doctor/facts.h"
#include "commands/options/options.h"

// What the system says, with no driver loaded. Linux's /dev, /proc, /run and /sys are read under
// `root`, and "" is this machine's own.
json_t *describe_machine(const char *root);

// Adds "library" and "library_version", if CUDA's driver is loaded and they can be told.
void describe_cuda_library(json_t **answer);

// Surveys run in a child. Each fills in what it learns, even if it then fails, and need not clean
// up. An API's survey adds "devices" to the answer: a list, in which each has a "name" and a
// "uuid".
enum status survey_vulkan(json_t **answer);
enum status survey_opengl(json_t **answer);
#if BATON_WITH_CUDA
enum status survey_cuda(json_t **answer); // It creates no context.
#else
#define survey_cuda(answer) FAIL_NO_TOOLKIT()
#endif
enum status survey_window_system(json_t **answer);

// A few small frames through one path, on the engine that every run uses.
struct trial {
    enum path_id path;
    bool has_window;
};

// The answer's keys, with nothing learnt yet.
json_t *trial_blank(const struct trial *trial);

// Every frame's stamps are checked and, without a window, the last one's pixels too.
// The options are the doctor's own, for --device and the defaults.
enum status trial_run(const struct trial *trial, const struct options *options, json_t **answer);
