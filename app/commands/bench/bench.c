// baton bench: which path is fastest on this GPU, and how near the kernels come to its memory.
#include "commands/bench/bench.h"
#include "base/text.h"
#include "commands/bench/pixels.h"
#include "commands/bench/test_picture.h"
#include "commands/commands.h"
#include "commands/interrupt.h"

#define CUDA_PATHS (1u << PATH_VULKAN | 1u << PATH_GL | 1u << PATH_INLINE | 1u << PATH_COPY)

// Every slot count that was asked for, with each lag that it allows.
struct depths {
    struct depth {
        uint32_t in_flight, lag;
    } all[MAX_SLOTS * MAX_SLOTS];
    int count;
};

static enum path_id first_of(uint32_t paths)
{
    enum path_id id = 0;
    while (!set_has(paths, id))
        id++;
    return id;
}

static enum status find_paths(struct bench *bench)
{
    struct results *results = bench->results;
    const uint32_t asked = bench->options.paths;
    const char *refusal = NULL;
    for (enum path_id id = 0; id < PATH_COUNT; id++) {
        if (!set_has(asked, id))
            continue;
        TRY(change_path_quietly(bench->engine, id, &refusal));
        if (refusal) {
            APPEND(results->unavailable[id], "%s", refusal);
            bench->options.paths &= ~(1u << id);
        }
    }
    if (bench->options.paths) {
        TRY(change_path(bench->engine, first_of(bench->options.paths)));
        return run_describe(bench->run);
    }
    for (enum path_id id = 0; id < PATH_COUNT; id++) {
        if (set_has(asked, id))
            notice("the %s path is not available: %s", path_names[id], results->unavailable[id]);
    }
    return STATUS_UNAVAILABLE;
}

static void choose_sizes(struct bench_options *options, bool is_fast)
{
    if (options->size_count > 0)
        return;
    options->sizes[options->size_count++] =
        is_fast ? (struct extent){1920, 1080} : (struct extent){640, 360};
    if (is_fast)
        options->sizes[options->size_count++] = (struct extent){3840, 2160};
}

static struct depths depths_of(const struct bench_options *options)
{
    struct depths depths = {0};
    for (uint32_t in_flight = 1; in_flight <= MAX_SLOTS; in_flight++) {
        for (uint32_t lag = 0; lag < in_flight; lag++) {
            if (set_has(options->in_flight, in_flight) && set_has(options->lags, lag))
                depths.all[depths.count++] = (struct depth){in_flight, lag};
        }
    }
    return depths;
}

static uint32_t paths_for(const struct bench *bench, enum workload workload, int size_index)
{
    const uint32_t paths = bench->options.paths;
    if (!set_has(bench->options.workloads, workload))
        return 0;
    if (workload == WORKLOAD_PLAIN)
        return paths | 1u << PATH_SHADER;
    // With --plain, the effects workload is the same as the plain one, so it is not run twice.
    if (workload == WORKLOAD_EFFECTS && effects_equal(&bench->effects, &plain_effects))
        return set_has(bench->options.workloads, WORKLOAD_PLAIN) ? 0 : paths;
    // A heavy frame takes as long at any size.
    if (workload == WORKLOAD_HEAVY)
        return size_index == 0 ? paths & CUDA_PATHS : 0;
    return workload >= WORKLOAD_PASS ? paths & ~(1u << PATH_INLINE) : paths;
}

// The cpu path goes first, as it gives the picture that the other paths must match.
static enum status set_scene(struct bench *bench, enum workload workload, struct extent size)
{
    const char *refusal = NULL;
    TRY(change_path_quietly(bench->engine, PATH_CPU, &refusal));
    if (refusal)
        return FAIL(STATUS_FAILED, "without the cpu path, no path's pixels can be checked: %s",
                    refusal);

    struct settings settings = engine_settings(bench->engine);
    struct picture *picture = run_spare_picture(bench->run);
    const bool has_picture = workload != WORKLOAD_SCENE && workload != WORKLOAD_HEAVY;
    if (has_picture)
        TRY(test_picture_create(size, picture));
    settings.picture = has_picture ? picture : NULL;
    settings.size = size;
    settings.effects = workload == WORKLOAD_PLAIN ? plain_effects : bench->effects;
    settings.render_load_steps = 0;
    settings.pass = (struct pass_needs){workload >= WORKLOAD_PASS, workload >= WORKLOAD_PASS,
                                        .rows = workload == WORKLOAD_POINTER ? 1u << INPUT : 0};
    TRY(run_change_picture(bench->run, settings, NULL));
    return comparison_prepare(bench);
}

static enum status run_workload(struct bench *bench, enum workload workload, struct extent size,
                                uint32_t paths)
{
    const struct depths depths = depths_of(&bench->options);
    TRY(set_scene(bench, workload, size));
    if (workload == WORKLOAD_HEAVY)
        TRY(heavy_load(bench, first_of(paths)));
    for (int i = 0; i < depths.count && !interrupt_has_come(); i++) {
        struct settings settings = engine_settings(bench->engine);
        settings.in_flight = depths.all[i].in_flight;
        settings.lag = depths.all[i].lag;
        TRY(engine_change(bench->engine, settings, NULL));
        TRY(comparison_run(bench, paths));
    }
    return STATUS_OK;
}

static int count_comparisons(const struct bench *bench)
{
    int workloads = 0;
    for (int size = 0; size < bench->options.size_count; size++) {
        for (enum workload workload = 0; workload < WORKLOAD_COUNT; workload++)
            workloads += paths_for(bench, workload, size) != 0;
    }
    return depths_of(&bench->options).count * workloads;
}

static enum status bench_paths(struct bench *bench)
{
    const bool is_software = engine_path(bench->engine, PATH_CPU).gpu->is_software;
    TRY(find_paths(bench));
    const uint32_t cuda_paths = bench->options.paths & CUDA_PATHS;
    const int device =
        cuda_paths ? engine_path(bench->engine, first_of(cuda_paths)).cuda->device : 0;
    choose_sizes(&bench->options, cuda_paths && !is_software);
    bench->progress.total = count_comparisons(bench);
    if (bench->progress.total == 0)
        return FAIL(STATUS_UNAVAILABLE, "%s",
                    set_has(bench->options.workloads, WORKLOAD_HEAVY)
                        ? "the heavy workload needs a path that runs CUDA kernels"
                        : "a pass cannot run on the inline path");
    if (!cuda_paths && set_has(bench->options.workloads, WORKLOAD_HEAVY))
        notice("the heavy workload is left out, as no path runs CUDA kernels");

    for (int size = 0; size < bench->options.size_count; size++) {
        for (enum workload workload = 0; workload < WORKLOAD_COUNT; workload++) {
            const uint32_t paths = paths_for(bench, workload, size);
            if (paths && !interrupt_has_come())
                TRY(run_workload(bench, workload, bench->options.sizes[size], paths));
        }
    }
    return cuda_paths ? time_kernels(bench, device) : STATUS_OK;
}

static enum status bench_kernels(struct bench *bench)
{
    // The copy path needs CUDA and nothing more, so it finds the GPU or says why there is none.
    const char *refusal = NULL;
    TRY(change_path_quietly(bench->engine, PATH_COPY, &refusal));
    if (refusal)
        return FAIL(STATUS_UNAVAILABLE, "the kernels cannot run: %s", refusal);
    TRY(run_describe(bench->run));
    choose_sizes(&bench->options, true);
    return time_kernels(bench, engine_path(bench->engine, PATH_COPY).cuda->device);
}

static enum status bench_isolation(struct bench *bench)
{
    if (bench->options.size_count > 1 || depths_of(&bench->options).count > 1)
        return FAIL(STATUS_BAD_INPUT, "baton bench isolation takes one --size and one --in-flight");
    TRY(find_paths(bench));
    TRY(set_scene(bench, WORKLOAD_EFFECTS, bench->options.sizes[0]));
    return compare_policies(bench);
}

// The engine begins on the cpu path, which gives the expected pixels, and with the GPU to itself.
static enum status open_engine(struct bench *bench)
{
    struct run *run = bench->run;
    struct engine_params params = {.on_frame = comparison_on_frame, .context = bench};
    TRY(run_start(run, &params));
    run->recorder.timings.has_passes = bench->options.workloads >> WORKLOAD_PASS;
    bench->effects = params.settings.effects;
    params.settings.path = PATH_CPU;
    params.settings.size = (struct extent){1, 1};
    params.settings.sharing = (struct sharing){0};
    params.settings.lag = 0;
    const enum status status = engine_open(&params, &run->engine);
    bench->engine = run->engine;
    if (status == STATUS_OK || !run->engine)
        return status;
    failure_forget(); // The user did not ask for that path.
    return FAIL(status, "%s", engine_path(run->engine, PATH_CPU).refusal);
}

// A process that has started a driver cannot fork one that uses it, so the neighbour comes first.
static enum status run_bench(struct bench *bench, enum command command)
{
    if (command == COMMAND_BENCH_ISOLATION)
        TRY(neighbour_create(&bench->neighbour, &bench->run->options.settings.sharing));
    TRY(open_engine(bench));
    const enum status status = command == COMMAND_BENCH           ? bench_paths(bench)
                               : command == COMMAND_BENCH_KERNELS ? bench_kernels(bench)
                                                                  : bench_isolation(bench);
    if (bench->progress.is_showing)
        fputs("\r\033[K", stderr);
    bench->results->is_cut_short = status != STATUS_OK || interrupt_has_come();
    print_results(bench->results, bench->run->recorder.run);
    TRY(status);
    return pixels_verdict(bench->results);
}

enum status command_bench(struct run *run)
{
    struct bench bench = {run, .results = &run->recorder.results, .options = run->options.bench};
    const enum status status = run_bench(&bench, run->options.command);
    block_drop(&bench.expected.pixels);
    neighbour_destroy(&bench.neighbour);
    return status;
}
