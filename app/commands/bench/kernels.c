// Each effect by itself, with no graphics API and no hand-off, against the memory floor.
#include <stdlib.h>

#include "base/text.h"
#include "commands/bench/bench.h"
#include "commands/bench/npp.h"
#include "commands/bench/pixels.h"
#include "commands/bench/test_picture.h"
#include "commands/interrupt.h"
#include "files/cube.h"
#include "stages/cuda_stage.h"

// Runs rotate through so many copies of the frame that none is still cached when its turn comes.
#define BYTES_BEYOND_CACHE 400e6
#define MAX_COPIES 32
#define RUNS_A_ROUND 128

struct rig {
    struct results *results;
    struct cuda_stage cuda;
    struct cuda_description description;
    struct stopwatch watch;
    struct lut lut;
    bool times_effects; // And not only the floor.
    bool has_npp;

    // For one size.
    struct picture picture;
    struct scratch images[MAX_COPIES][INPUT + 1];
    int copy_count;
    double floor_us;
};

static enum status queue_runs(void *context)
{
    struct rig *rig = context;
    for (int run = 0; run < RUNS_A_ROUND; run++) {
        const struct scratch *copy = rig->images[run % rig->copy_count];
        const struct plan_handles images[MAX_SLOT_IMAGES] = {
            [OUTPUT] = copy[OUTPUT].handles,
            [INPUT] = copy[INPUT].handles,
        };
        TRY(effect_runner_run(&rig->cuda.effects, &(struct frame){0}, images, rig->cuda.stream));
    }
    return STATUS_OK;
}

static enum status launch_graph(const void *graph, CUstream stream)
{
    return CU(cuGraphLaunch, ((const struct captured *)graph)->launchable, stream);
}

// The first time that is kept for each size must be the floor's.
static void keep(struct rig *rig, struct kernel_time time)
{
    if (rig->floor_us == 0)
        rig->floor_us = tally_mean(time.rounds);
    time.floor_us = rig->floor_us;
    rig->results->kernels[rig->results->kernel_count++] = time;
}

static enum status time_plan(struct rig *rig, const char *name, const struct plan *plan)
{
    struct kernel_time time = {.size = rig->picture.size, .launch_count = plan->launch_count};
    APPEND(time.name, "%s", name);
    for (int i = 0; i < plan->launch_count; i++)
        time.bytes_moved += plan->launches[i].bytes_moved;

    struct exposure exposure = {0};
    // The runs are one graph, since a short kernel ends sooner than the CPU can launch the next.
    struct captured runs = {0};
    enum status status =
        effect_runner_prepare(&rig->cuda.effects, plan, &exposure, rig->cuda.stream);
    if (status == STATUS_OK)
        status = capture(&runs, rig->cuda.stream, queue_runs, rig);
    if (status == STATUS_OK)
        status = stopwatch_time(&rig->watch, (struct timed_work){launch_graph, &runs, RUNS_A_ROUND},
                                &time.rounds);
    captured_destroy(&runs);
    effect_runner_release(&rig->cuda.effects, rig->cuda.stream);
    TRY(status);

    keep(rig, time);
    return STATUS_OK;
}

// Times only those of the effects' launches that come from one module.
static enum status time_module(struct rig *rig, const char *name, const struct effects *effects,
                               enum plan_module module)
{
    struct plan plan;
    plan_build(&plan, effects, extent_for_kernels(rig->picture.size));
    int kept = 0;
    for (int i = 0; i < plan.launch_count; i++) {
        if (plan.launches[i].module == module)
            plan.launches[kept++] = plan.launches[i];
    }
    plan.launch_count = kept;
    return time_plan(rig, name, &plan);
}

static enum status check_output(const struct rig *rig, const struct effects *effects)
{
    CUstream stream = rig->cuda.stream;
    uint8_t *actual = calloc(extent_pixels(rig->picture.size), DISPLAY_PIXEL_BYTES);
    enum status status =
        actual ? scratch_download(&rig->images[0][OUTPUT], actual, stream) : FAIL_NO_MEMORY();
    if (status == STATUS_OK)
        status = CU(cuStreamSynchronize, stream);
    if (status == STATUS_OK)
        status = pixels_match_reference(actual, &rig->picture, effects);
    free(actual);
    return status;
}

// Times the whole chain, from the frame to the display, and checks the pixels.
static enum status time_chain(struct rig *rig, const char *name, const struct effects *effects)
{
    struct plan plan;
    plan_build(&plan, effects, extent_for_kernels(rig->picture.size));
    TRY(time_plan(rig, name, &plan));
    return check_output(rig, effects);
}

static enum status time_blur(struct rig *rig, enum blur blur, int radius, bool beside_npp)
{
    const struct effects effects = {.blur = blur, .blur_radius = radius, .tonemap = TONEMAP_NONE};
    TRY(time_chain(rig, blur_text(&effects).text, &effects));
    if (!beside_npp || !rig->has_npp)
        return STATUS_OK;
    struct kernel_time time = {.size = rig->picture.size};
    APPEND(time.name, "NPP's %s", blur_text(&effects).text);
    if (npp_time_blur(&rig->watch, rig->description.device, &effects, &time) == STATUS_OK)
        keep(rig, time);
    else
        notice("%s is left out: %s", time.name, failure_take());
    return STATUS_OK;
}

static enum status time_effects(struct rig *rig)
{
    static const struct {
        enum blur blur;
        int radius;
        bool beside_npp;
    } blurs[] = {{BLUR_BOX, 14, true},    {BLUR_BOX, 64, false}, {BLUR_GAUSS, 14, true},
                 {BLUR_GAUSS, 64, false}, {BLUR_DISC, 8, true},  {BLUR_DISC, 16, false}};
    for (size_t i = 0; i < COUNT_OF(blurs) && !interrupt_has_come(); i++)
        TRY(time_blur(rig, blurs[i].blur, blurs[i].radius, blurs[i].beside_npp));

    TRY(time_module(rig, "auto exposure", &default_effects, PLAN_MODULE_EXPOSURE));
    TRY(time_module(rig, "bloom", &default_effects, PLAN_MODULE_BLOOM));
    for (enum tonemap tonemap = 0; tonemap_names[tonemap]; tonemap++)
        TRY(time_module(rig, phrase("tonemap %s", tonemap_names[tonemap]).text,
                        &(struct effects){.tonemap = tonemap}, PLAN_MODULE_DEVELOP));
    TRY(time_chain(rig, "lut 33", &(struct effects){.tonemap = TONEMAP_NONE, .lut = &rig->lut}));
    TRY(time_chain(
        rig, "sharpen",
        &(struct effects){.tonemap = TONEMAP_NONE, .sharpens = true, .sharpness = 0.5f}));

    struct effects graded = default_effects;
    graded.lut = &rig->lut;
    graded.sharpens = true;
    graded.sharpness = 0.5f;
    TRY(time_chain(rig, "default, lut, sharpen", &graded));
    return time_chain(rig, "default chain", &default_effects);
}

static enum status time_size(struct rig *rig, struct extent size)
{
    const double frame_bytes =
        (double)extent_pixels(size) * (LINEAR_PIXEL_BYTES + DISPLAY_PIXEL_BYTES);
    rig->copy_count = (int)fmin(ceil(BYTES_BEYOND_CACHE / frame_bytes), MAX_COPIES);
    TRY(test_picture_create(size, &rig->picture));
    for (int i = 0; i < rig->copy_count; i++) {
        TRY(scratch_create_image(&rig->images[i][OUTPUT], size, OUTPUT));
        TRY(scratch_create_image(&rig->images[i][INPUT], size, INPUT));
        TRY(scratch_upload(&rig->images[i][INPUT], rig->picture.pixels, rig->cuda.stream));
    }

    struct plan plan;
    plan_build_floor(&plan, extent_for_kernels(size));
    rig->floor_us = 0;
    TRY(time_plan(rig, "floor", &plan));
    return rig->times_effects ? time_effects(rig) : STATUS_OK;
}

static void release_size(struct rig *rig)
{
    CU(cuStreamSynchronize, rig->cuda.stream);
    for (int i = 0; i < rig->copy_count; i++) {
        scratch_destroy(&rig->images[i][OUTPUT]);
        scratch_destroy(&rig->images[i][INPUT]);
    }
    picture_free(&rig->picture);
}

static enum status start(struct rig *rig, int device, uint32_t rounds)
{
    TRY(cuda_stage_create(&rig->cuda, &(baton_context_params){.cuda_device = device},
                          &rig->description));
    if (rig->times_effects) {
        TRY(test_lut_create(&rig->lut));
        rig->has_npp = npp_open() == STATUS_OK;
        if (!rig->has_npp)
            notice("NPP's blurs are left out: %s", failure_take());
    }
    return stopwatch_create(&rig->watch, rig->cuda.stream, rounds);
}

enum status time_kernels(struct bench *bench, int device)
{
    const struct bench_options *options = &bench->options;
    struct rig rig = {bench->results,
                      .times_effects = bench->run->options.command == COMMAND_BENCH_KERNELS};
    enum status status = start(&rig, device, options->rounds);
    rig.watch.should_stop = interrupt_has_come;
    for (int i = 0; i < options->size_count && status == STATUS_OK && !interrupt_has_come(); i++) {
        status = time_size(&rig, options->sizes[i]);
        release_size(&rig);
    }
    stopwatch_destroy(&rig.watch);
    lut_free(&rig.lut);
    cuda_stage_destroy(&rig.cuda);
    return status;
}
