// The command line, as values.
#pragma once

#include <stdio.h>

#include "core/extent.h"
#include "core/status.h"
#include "effects.h"

#define DEFAULT_BLOOM 0.04f

enum command {
    COMMAND_WINDOW,
    COMMAND_RENDER,
    COMMAND_BENCH,
    COMMAND_BENCH_KERNELS,
    COMMAND_HELP,
    COMMAND_VERSION,
};

// In the order of their keys.
enum path_id {
    PATH_VULKAN,
    PATH_GL,
    PATH_INLINE,
    PATH_COPY,
    PATH_CPU,
    PATH_COUNT,
    PATH_AUTO = PATH_COUNT, // Only as an option.
    PATH_SHADER,            // Only as the benchmark's floor.
    PATH_ID_COUNT,
};

enum present_choice {
    PRESENT_AUTO,
    PRESENT_SWAPCHAIN,
    PRESENT_OPENGL,
    PRESENT_READBACK,
};

// Indexed by the enums, and ending in NULL.
extern const char *const path_names[];
extern const char *const present_names[];
extern const char *const tonemap_names[];

// A string that was not given is NULL, and a size or count is 0.
struct options {
    char **arguments; // As typed, without the program's name.
    int argument_count;

    enum command command;
    const char *image;
    const char *output;
    const char *timings;
    const char *device;
    enum path_id path;
    uint64_t cycle;
    enum present_choice present;
    struct extent size;
    uint64_t frames;
    uint32_t in_flight;
    uint32_t lag;
    struct effects effects;
    bool vsync;
    bool hud;
    bool verify;
    bool validate;
};

enum status options_parse(int argc, char **argv, struct options *out);
void options_print_help(FILE *stream);
