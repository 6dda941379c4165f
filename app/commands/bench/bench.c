#include "commands/bench/bench.h"

#include "base/text.h"
#include "commands/bench/comparison.h"
#include "commands/bench/heavy.h"
#include "commands/bench/isolation.h"
#include "commands/bench/kernels.h"
#include "commands/bench/pixels.h"
#include "commands/bench/print.h"
#include "commands/bench/test_picture.h"
#include "commands/interrupt.h"
#include "engine/changes.h"
#include "gpu/vulkan/gpu.h"

#define CUDA_PATHS (1u << PATH_VULKAN | 1u << PATH_GL | 1u << PATH_INLINE | 1u << PATH_COPY)

struct bench {
    struct session *session;
    struct bench_options options; // With only the paths that are available.
    struct effects effects;
    struct progress progress;
    struct depth {
        uint32_t in_flight, lag;
    } depths[MAX_SLOTS * MAX_SLOTS];
    int depth_count;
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
    struct switchboard *board = &bench->session->board;
    struct results *results = &bench->session->recorder.results;
    const uint32_t asked = bench->options.paths;
    for (enum path_id id = 0; id < PATH_COUNT; id++) {
        if (!set_has(asked, id))
            continue;
        TRY(switchboard_switch(board, id));
        if (board->current != id) {
            APPEND(results->unavailable[id], "%s", board->refusals[id]);
            bench->options.paths &= ~(1u << id);
        }
    }
    if (bench->options.paths)
        return change_path(bench->session, first_of(bench->options.paths));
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

// Every slot count that was asked for, with each lag that it allows.
static void choose_depths(struct bench *bench)
{
    for (uint32_t in_flight = 1; in_flight <= MAX_SLOTS; in_flight++) {
        for (uint32_t lag = 0; lag < in_flight; lag++) {
            if (set_has(bench->options.in_flight, in_flight) && set_has(bench->options.lags, lag))
                bench->depths[bench->depth_count++] = (struct depth){in_flight, lag};
        }
    }
}

static uint32_t paths_for(const struct bench *bench, enum workload workload, int size_index)
{
    const uint32_t paths = bench->options.paths;
    if (!set_has(bench->options.workloads, workload))
        return 0;
    if (workload == WORKLOAD_PLAIN)
        return paths | 1u << PATH_SHADER;
    // With --plain, a picture with effects is the plain one again.
    if (workload == WORKLOAD_EFFECTS && effects_equal(&bench->effects, &plain_effects))
        return set_has(bench->options.workloads, WORKLOAD_PLAIN) ? 0 : paths;
    // A heavy frame takes as long at any size.
    if (workload == WORKLOAD_HEAVY)
        return size_index == 0 ? paths & CUDA_PATHS : 0;
    return paths;
}

// The cpu path goes first, as it gives the picture that the others must.
static enum status set_scene(struct bench *bench, enum workload workload, struct extent size)
{
    struct session *session = bench->session;
    struct picture picture = {0};
    TRY(change_path(session, PATH_CPU));
    if (session->board.current != PATH_CPU)
        return FAIL(STATUS_FAILED, "without the cpu path, no path's pixels can be checked");
    if (workload == WORKLOAD_PLAIN || workload == WORKLOAD_EFFECTS)
        TRY(test_picture_create(size, &picture));
    const enum status status = switchboard_set_picture(&session->board, &picture);
    picture_free(&picture);
    TRY(status);
    session->options.effects = workload == WORKLOAD_PLAIN ? plain_effects : bench->effects;
    session->load_steps = 0;
    return change_size(session, size);
}

static enum status run_depths(struct bench *bench, const struct comparison *comparison)
{
    struct session *session = bench->session;
    for (int i = 0; i < bench->depth_count && !interrupt_has_come(); i++) {
        session->options.in_flight = bench->depths[i].in_flight;
        session->options.lag = bench->depths[i].lag;
        TRY(change_size(session, session->board.size));
        TRY(comparison_run(comparison, session, &bench->progress));
    }
    return STATUS_OK;
}

static enum status run_workload(struct bench *bench, enum workload workload, struct extent size,
                                uint32_t paths)
{
    struct session *session = bench->session;
    struct comparison comparison = {0};
    TRY(set_scene(bench, workload, size));
    enum status status = comparison_create(&comparison, session, paths);
    if (status == STATUS_OK && workload == WORKLOAD_HEAVY)
        status = heavy_load(session, first_of(paths));
    if (status == STATUS_OK)
        status = run_depths(bench, &comparison);
    comparison_destroy(&comparison);
    return status;
}

static int count_comparisons(const struct bench *bench)
{
    int workloads = 0;
    for (int size = 0; size < bench->options.size_count; size++) {
        for (enum workload workload = 0; workload < WORKLOAD_COUNT; workload++)
            workloads += paths_for(bench, workload, size) != 0;
    }
    return bench->depth_count * workloads;
}

static enum status bench_paths(struct bench *bench)
{
    struct session *session = bench->session;
    TRY(find_paths(bench));
    TRY(session_describe(session));
    const bool has_cuda = bench->options.paths & CUDA_PATHS;
    const struct gpu *gpu = switchboard_gpu(&session->board);
    choose_sizes(&bench->options, has_cuda && !adapter_is_software(&gpu->adapter));
    choose_depths(bench);
    bench->progress.total = count_comparisons(bench);
    if (bench->progress.total == 0)
        return FAIL(STATUS_UNAVAILABLE, "the heavy workload needs a path that runs CUDA kernels");
    if (!has_cuda && set_has(bench->options.workloads, WORKLOAD_HEAVY))
        notice("the heavy workload is left out, as no path runs CUDA kernels");

    for (int size = 0; size < bench->options.size_count; size++) {
        for (enum workload workload = 0; workload < WORKLOAD_COUNT; workload++) {
            const uint32_t paths = paths_for(bench, workload, size);
            if (paths && !interrupt_has_come())
                TRY(run_workload(bench, workload, bench->options.sizes[size], paths));
        }
    }
    return has_cuda ? time_kernels(session, &bench->options, KERNELS_FLOOR_ONLY) : STATUS_OK;
}

static enum status bench_kernels(struct bench *bench)
{
    struct switchboard *board = &bench->session->board;
    // The copy path needs CUDA and nothing more, so it finds the GPU or says why there is none.
    TRY(switchboard_switch(board, PATH_COPY));
    if (board->current != PATH_COPY)
        return FAIL(STATUS_UNAVAILABLE, "the kernels cannot run: %s", board->refusals[PATH_COPY]);
    TRY(session_describe(bench->session));
    choose_sizes(&bench->options, true);
    return time_kernels(bench->session, &bench->options, KERNELS_ALL);
}

static enum status bench_isolation(struct bench *bench, const struct neighbour *neighbour)
{
    struct session *session = bench->session;
    choose_depths(bench);
    if (bench->options.size_count > 1 || bench->depth_count > 1)
        return FAIL(STATUS_BAD_INPUT, "baton bench isolation takes one --size and one --in-flight");
    TRY(find_paths(bench));
    TRY(session_describe(session));
    TRY(set_scene(bench, WORKLOAD_EFFECTS, bench->options.sizes[0]));
    session->options.in_flight = bench->depths[0].in_flight;

    struct comparison comparison = {0};
    enum status status = comparison_create(&comparison, session, bench->options.paths);
    if (status == STATUS_OK)
        status = compare_policies(&comparison, session, neighbour, &bench->progress);
    comparison_destroy(&comparison);
    return status;
}

enum status run_bench(struct session *session, const struct neighbour *neighbour)
{
    struct bench bench = {
        .session = session,
        .options = session->options.bench,
        .effects = session->options.effects,
    };
    const enum command command = session->options.command;
    const enum status status = command == COMMAND_BENCH ? bench_paths(&bench)
                               : command == COMMAND_BENCH_KERNELS
                                   ? bench_kernels(&bench)
                                   : bench_isolation(&bench, neighbour);
    progress_clear(&bench.progress);
    session->recorder.results.is_cut_short = status != STATUS_OK || interrupt_has_come();
    print_results(&session->recorder.results, session->recorder.run);
    TRY(status);
    return pixels_verdict(&session->recorder.results);
}
