#include "commands/bench/npp.h"

#include <math.h>
#include <stdlib.h>

#include "gpu/cuda/scratch.h"
#include "gpu/cuda/toolkit.h"

#define RUNS 8
#define MAX_TAPS (2 * BLUR_MAX_RADIUS + 1)

// From NPP's headers, so that the build does not need them. Negative results are errors.
#define NPP_BORDER_REPLICATE 2

struct npp_pair {
    int x, y;
};

struct npp_context {
    CUstream stream;
    int device, multiprocessors, threads_per_multiprocessor, threads_per_block;
    size_t shared_bytes_per_block;
    int major, minor;
    unsigned stream_flags;
    int reserved;
};

#define NPP_IMAGES                                                                             \
    CUdeviceptr source, int source_pitch, struct npp_pair source_size, struct npp_pair offset, \
        CUdeviceptr target, int target_pitch, struct npp_pair size

typedef int npp_line_filter(NPP_IMAGES, CUdeviceptr weights, int taps, int anchor, int divisor,
                            int border, struct npp_context context);

static struct {
    npp_line_filter *rows, *columns;
    int (*gauss)(NPP_IMAGES, int taps, CUdeviceptr weights, int border, struct npp_context context);
    int (*any)(NPP_IMAGES, CUdeviceptr weights, struct npp_pair taps, struct npp_pair anchor,
               int divisor, int border, struct npp_context context);
} npp;

enum {
    SOURCE,
    BETWEEN,
    TARGET,
    WEIGHTS,
    BUFFER_COUNT,
};

struct job {
    enum blur blur;
    int radius;
    struct npp_pair size;
    struct npp_context context;
    struct scratch buffers[BUFFER_COUNT];
    union {
        float gauss[MAX_TAPS];
        int32_t whole[MAX_TAPS * MAX_TAPS];
    } weights;
    int divisor;
};

enum status npp_open(void)
{
    const struct toolkit_symbol symbols[] = {
        {"nppiFilterRowBorder_8u_C4R_Ctx", &npp.rows},
        {"nppiFilterColumnBorder_8u_C4R_Ctx", &npp.columns},
        {"nppiFilterGaussAdvancedBorder_8u_C4R_Ctx", &npp.gauss},
        {"nppiFilterBorder_8u_C4R_Ctx", &npp.any},
    };
    return toolkit_open(&(struct toolkit_library){"nppif", "nppc", symbols, COUNT_OF(symbols)});
}

static enum status check(int result)
{
    return result >= 0 ? STATUS_OK : FAIL(STATUS_FAILED, "an NPP filter failed with %d", result);
}

#define IMAGES(job, from, to)                                                                   \
    (job)->buffers[from].handles.address, 4 * (job)->size.x, (job)->size, (struct npp_pair){0}, \
        (job)->buffers[to].handles.address, 4 * (job)->size.x, (job)->size

static enum status queue_blur(const struct job *job)
{
    const CUdeviceptr weights = job->buffers[WEIGHTS].handles.address;
    const int radius = job->radius;
    const int taps = 2 * radius + 1;
    if (job->blur == BLUR_GAUSS)
        return check(npp.gauss(IMAGES(job, SOURCE, TARGET), taps, weights, NPP_BORDER_REPLICATE,
                               job->context));
    if (job->blur == BLUR_DISC)
        return check(npp.any(IMAGES(job, SOURCE, TARGET), weights, (struct npp_pair){taps, taps},
                             (struct npp_pair){radius, radius}, job->divisor, NPP_BORDER_REPLICATE,
                             job->context));
    TRY(check(npp.rows(IMAGES(job, SOURCE, BETWEEN), weights, taps, radius, taps,
                       NPP_BORDER_REPLICATE, job->context)));
    return check(npp.columns(IMAGES(job, BETWEEN, TARGET), weights, taps, radius, taps,
                             NPP_BORDER_REPLICATE, job->context));
}

static enum status queue_runs(const void *job, CUstream stream)
{
    (void)stream; // The job's NPP context already names the stream.
    for (int run = 0; run < RUNS; run++)
        TRY(queue_blur(job));
    return STATUS_OK;
}

// Before the weights are scaled to add up to 1.
static double weight_at(const struct job *job, int dx, int dy)
{
    const int squared = dx * dx + dy * dy;
    const int radius_squared = job->radius * job->radius;
    if (job->blur == BLUR_GAUSS)
        return exp(-4.5 * squared / radius_squared);
    return job->blur == BLUR_BOX || squared <= radius_squared;
}

static void set_weights(struct job *job)
{
    const int radius = job->radius;
    const int taps = 2 * radius + 1;
    if (job->blur != BLUR_GAUSS) {
        for (int i = 0; i < taps * taps; i++)
            job->divisor += job->weights.whole[i] =
                (int32_t)weight_at(job, i % taps - radius, i / taps - radius);
        return;
    }
    double total = 0;
    for (int dx = -radius; dx <= radius; dx++)
        total += weight_at(job, dx, 0);
    for (int i = 0; i < taps; i++)
        job->weights.gauss[i] = (float)(weight_at(job, i - radius, 0) / total);
}

// Checks the top left pixel, which depends on the border too.
static enum status check_pixel(const struct job *job, const uint8_t *source)
{
    double sum = 0;
    double total = 0;
    for (int dy = -job->radius; dy <= job->radius; dy++) {
        for (int dx = -job->radius; dx <= job->radius; dx++) {
            const size_t x = (size_t)fmin(fmax(dx, 0), job->size.x - 1);
            const size_t y = (size_t)fmin(fmax(dy, 0), job->size.y - 1);
            sum += weight_at(job, dx, dy) * source[4 * (y * (size_t)job->size.x + x)];
            total += weight_at(job, dx, dy);
        }
    }
    uint8_t red = 0;
    TRY(CU(cuMemcpyDtoHAsync, &red, job->buffers[TARGET].handles.address, 1, job->context.stream));
    TRY(CU(cuStreamSynchronize, job->context.stream));
    return fabs(red - sum / total) <= 2 // Each of NPP's passes may round down.
               ? STATUS_OK
               : FAIL(STATUS_FAILED, "NPP's %s blur gives %u, not %.1f", blur_names[job->blur], red,
                      sum / total);
}

static enum status describe_device(struct npp_context *context)
{
    int shared_bytes = 0;
    const struct {
        int *out;
        CUdevice_attribute attribute;
    } fields[] = {
        {&context->multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
        {&context->threads_per_multiprocessor, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR},
        {&context->threads_per_block, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
        {&shared_bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK},
        {&context->major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR},
        {&context->minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        TRY(CU(cuDeviceGetAttribute, fields[i].out, fields[i].attribute, context->device));
    context->shared_bytes_per_block = (size_t)shared_bytes;
    return STATUS_OK;
}

static enum status time_job(struct job *job, const struct stopwatch *watch, uint8_t *source,
                            struct kernel_time *time)
{
    const size_t bytes = 4 * extent_pixels(time->size);
    for (size_t i = 0; i < bytes; i++)
        source[i] = (uint8_t)((i + 1) * 0x9e3779b1u >> 24);
    set_weights(job);
    TRY(describe_device(&job->context));
    for (int i = 0; i < BUFFER_COUNT; i++) {
        const struct plan_scratch image = {.bytes = bytes, .contents = i == SOURCE ? source : NULL};
        const struct plan_scratch weights = {.bytes = sizeof job->weights,
                                             .contents = &job->weights};
        TRY(scratch_create(&job->buffers[i], i == WEIGHTS ? &weights : &image, watch->stream));
    }

    time->launch_count = job->blur == BLUR_BOX ? 2 : 1; // Calls, which may each launch several.
    time->bytes_moved = 2 * bytes * (size_t)time->launch_count;
    TRY(stopwatch_time(watch, (struct timed_work){queue_runs, job, RUNS}, &time->rounds));
    return check_pixel(job, source);
}

enum status npp_time_blur(const struct stopwatch *watch, CUdevice device,
                          const struct effects *blur, struct kernel_time *time)
{
    struct job job = {
        .blur = blur->blur,
        .radius = blur->blur_radius,
        .size = {(int)time->size.width, (int)time->size.height},
        .context = {.stream = watch->stream,
                    .device = device,
                    .stream_flags = CU_STREAM_NON_BLOCKING},
    };
    uint8_t *source = calloc(extent_pixels(time->size), 4);
    enum status status = source ? time_job(&job, watch, source, time) : FAIL_NO_MEMORY();
    status = first_failure(status, CU(cuStreamSynchronize, watch->stream));
    for (int i = 0; i < BUFFER_COUNT; i++)
        scratch_destroy(&job.buffers[i]);
    free(source);
    return status;
}
