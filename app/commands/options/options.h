// The command line, as values.
#pragma once

#include <stdio.h>

#include "base/extent.h"
#include "base/sharing.h"
#include "base/status.h"
#include "commands/options/values.h"
#include "effects.h"
#include "scene/picture.h"

#define DEFAULT_BLOOM 0.04f
#define DEFAULT_IN_FLIGHT 2
#define MAX_BENCH_SIZES 8

enum command {
    COMMAND_WINDOW,
    COMMAND_RENDER,
    COMMAND_BENCH,
    COMMAND_BENCH_KERNELS,
    COMMAND_BENCH_ISOLATION,
    COMMAND_DOCTOR,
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

enum workload {
    WORKLOAD_PLAIN,
    WORKLOAD_EFFECTS,
    WORKLOAD_SCENE,
    WORKLOAD_HEAVY,
    WORKLOAD_COUNT,
};

// Indexed by the enums, and ending in NULL.
extern const char *const path_names[];
extern const char *const policy_names[];
extern const char *const memory_names[];
extern const char *const present_names[];
extern const char *const blur_names[];
extern const char *const tonemap_names[];
extern const char *const workload_names[];

// For scene light, and for a finished picture.
extern const struct effects default_effects, plain_effects;

// Of the effects in which those two differ, the ones that the user has set.
struct chosen_effects {
    bool exposure, bloom, tonemap;
};

struct bench_options {
    uint32_t paths, workloads, in_flight, lags, policies; // Sets, with a bit for each value.
    struct extent sizes[MAX_BENCH_SIZES];
    int size_count;
    struct sharing sharing; // What bench isolation varies.
    uint32_t rounds;
    float heavy_render_ms, heavy_post_ms;
};

static inline bool set_has(uint32_t set, uint32_t value)
{
    return set >> value & 1;
}

// A string that was not given is NULL, and a size or count is 0.
struct options {
    char **arguments; // As typed, without the program's name.
    int argument_count;

    enum command command;
    const char *image;
    const char *kernel_file, *lut_file; // A session loads them into `effects`.
    const char *output;
    const char *timings, *trace, *report, *json;
    const char *device;
    enum path_id path;
    uint64_t cycle;
    enum present_choice present;
    struct extent size;
    uint64_t frames;
    uint32_t in_flight;
    uint32_t lag;
    struct effects effects;
    struct chosen_effects chosen;
    struct sharing sharing;
    bool numa;
    bool prints_json; // For the doctor, whose --json takes no file.
    bool vsync;
    bool hud;
    bool verify;
    bool validate;
    struct bench_options bench;
};

static inline bool options_are_for_bench(const struct options *options)
{
    return options->command >= COMMAND_BENCH && options->command <= COMMAND_BENCH_ISOLATION;
}

static inline bool options_want_results(const struct options *options)
{
    return options->report || options->json || options_are_for_bench(options);
}

// Sets the effects that the scene decides. `picture` is empty for the built-in one.
void options_suit_scene(struct options *options, const struct picture *picture);

// As --blur and --isolate take them.
struct value_text blur_text(const struct effects *effects);
struct value_text policy_text(const struct sharing *sharing);

// Whether the other options allow it.
enum status options_check_policy(const struct options *options);

enum status options_parse(int argc, char **argv, struct options *out);
void options_print_help(FILE *stream);
