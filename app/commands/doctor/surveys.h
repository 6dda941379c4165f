// Where the facts come from: the machine's files, each API, and a trial of each path.
#pragma once

#include "commands/doctor/facts.h"
#include "commands/options/options.h"

// What /dev, /proc, /run and /sys under `root` say, with no driver loaded. "" is this machine's
// own.
json_t *describe_machine(const char *root);

// The variables that steer CUDA, and those that choose a graphics driver.
json_t *describe_driver_environment(void);

// A survey is a job for a child: it asks one API what it sees, and has no use for its argument.
// The first three add "devices" to the answer: a list, in which each has a "name" and a "uuid".
enum status survey_vulkan(const void *argument, json_t **answer);
enum status survey_opengl(const void *argument, json_t **answer);
enum status survey_cuda(const void *argument, json_t **answer); // It creates no context.
enum status survey_window_system(const void *argument, json_t **answer);

// A job for a child: a few small frames through one path, on the engine that every run uses.
struct trial {
    const struct options *options; // The doctor's own, for --device and the defaults.
    enum path_id path;
    bool has_window;
};

// The answer's keys, with nothing learnt yet.
json_t *trial_blank(const struct trial *trial);

// Every frame's stamps are checked and, without a window, the last one's pixels too.
enum status trial_run(const void *argument, json_t **answer);
