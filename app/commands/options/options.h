// The command line, as values.
#pragma once

#include <stdio.h>

#include "measure/captures/recorder.h"
#include "scene/picture.h"

enum command {
    COMMAND_WINDOW,
    COMMAND_RENDER,
    COMMAND_BENCH,
    COMMAND_BENCH_KERNELS,
    COMMAND_BENCH_ISOLATION,
    COMMAND_REPORT,
    COMMAND_DOCTOR,
    COMMAND_HELP,
    COMMAND_VERSION,
};

struct bench_options {
    uint32_t paths, workloads, in_flight, lags, policies; // Sets, with a bit for each value.
    struct extent sizes[MAX_BENCH_SIZES];
    int size_count;
    enum workload workload; // The last that was named.
    uint32_t rounds;
    float heavy_render_ms, heavy_post_ms;
};

// A string that was not given is NULL, and a size or count is 0.
struct options {
    char **arguments; // As typed, without the program's name.
    int argument_count;

    enum command command;
    const char *image;
    enum float_meaning floats;
    const char *kernel_file, *lut_file;
    const char *timings_file; // What baton report reads.
    const char *output;
    const char *serve;
    bool takes_next_port; // Set if `serve` comes from BATON_SERVE.
    struct capture_names captures;
    uint64_t frames, cycle;
    bool hud;
    bool prints_json; // For the doctor, whose --json takes no file.

    struct setup setup;
    struct settings settings; // If bench was given a list, this holds the list's last value.
    struct chosen_effects chosen;
    struct bench_options bench;
};

static inline bool options_are_for_bench(const struct options *options)
{
    return options->command >= COMMAND_BENCH && options->command <= COMMAND_BENCH_ISOLATION;
}

enum status options_parse(int argc, char **argv, struct options *out);
void options_print_help(FILE *stream);
