#include "stages/isolation/waves.h"

#include <math.h>

#include "gpu/cuda/stopwatch.h"
#include "modules.h"

#define MULTIPLIER 1664525u // With an increment of 1, the generator has the full period of 2^32.

#define FITTING_TRIES 8
#define WAVES_A_TRY 2
#define CLOSE_ENOUGH 0.01
// These limits keep a wrong guess at the number of steps from holding the GPU for long.
#define MOST_GROWTH 32
#define MOST_STEPS (1 << 22)

static size_t thread_count(const struct waves *waves)
{
    return (size_t)waves->block_count * WAVE_BLOCK;
}

enum status waves_launch(const struct waves *waves, CUstream stream)
{
    return cuda_launch(waves->kernel, (struct kernel_size){(int)waves->block_count, 1},
                       (struct kernel_size){WAVE_BLOCK, 1}, (void *)&waves->params, stream);
}

static enum status queue_try(const void *waves, CUstream stream)
{
    for (int i = 0; i < WAVES_A_TRY; i++)
        TRY(waves_launch(waves, stream));
    return STATUS_OK;
}

// The shortest round counts, since another program may have had the GPU in the others.
static enum status fit_steps(struct waves *waves, const struct stopwatch *watch, double wanted_us)
{
    waves->params.steps = 16;
    for (int tries = 1;; tries++) {
        struct tally rounds = {0};
        TRY(stopwatch_time(watch, (struct timed_work){queue_try, waves, WAVES_A_TRY}, &rounds));
        waves->wave_us = rounds.least;
        const double growth = fmin(wanted_us / waves->wave_us, MOST_GROWTH);
        if (tries == FITTING_TRIES || fabs(growth - 1) < CLOSE_ENOUGH)
            return STATUS_OK;
        waves->params.steps = (uint32_t)fmin(ceil(waves->params.steps * growth), MOST_STEPS);
    }
}

static enum status allocate(struct waves *waves, CUdevice device, bool is_on_host, CUstream stream)
{
    int sms = 0;
    int threads = 0;
    TRY(CU(cuDeviceGetAttribute, &sms, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device));
    TRY(CU(cuDeviceGetAttribute, &threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR,
           device));
    waves->block_count = (unsigned)(sms * (threads / WAVE_BLOCK));

    const size_t bytes = thread_count(waves) * sizeof *waves->host_states;
    TRY(CU(cuMemHostAlloc, (void **)&waves->host_states, bytes, CU_MEMHOSTALLOC_DEVICEMAP));
    if (!is_on_host)
        TRY(scratch_create(&waves->device_states, &(struct plan_scratch){.bytes = bytes}, stream));
    waves->params.states =
        is_on_host ? (uintptr_t)waves->host_states : waves->device_states.handles.address;
    return STATUS_OK;
}

// Each thread starts from its own number.
static enum status seed(struct waves *waves, CUstream stream)
{
    for (size_t i = 0; i < thread_count(waves); i++)
        waves->host_states[i] = (uint32_t)i;
    if (waves->device_states.handles.address)
        TRY(CU(cuMemcpyHtoDAsync, waves->params.states, waves->host_states,
               thread_count(waves) * sizeof *waves->host_states, stream));
    return CU(cuStreamSynchronize, stream);
}

enum status waves_create(struct waves *waves, CUdevice device, const struct sharing *sharing,
                         CUstream stream)
{
    waves->params.multiplier = MULTIPLIER;
    TRY(CU(cuModuleLoadData, &waves->module, module_fatbin(PLAN_MODULE_BASELINES).code));
    TRY(CU(cuModuleGetFunction, &waves->kernel, waves->module, "wave"));
    TRY(allocate(waves, device, sharing->background_writes_to_host, stream));

    struct stopwatch watch = {0};
    enum status status = stopwatch_create(&watch, stream, 2);
    if (status == STATUS_OK)
        status = fit_steps(waves, &watch, sharing->background_us);
    stopwatch_destroy(&watch);
    TRY(status);
    return seed(waves, stream);
}

void waves_destroy(struct waves *waves)
{
    scratch_destroy(&waves->device_states);
    if (waves->host_states)
        CU(cuMemFreeHost, waves->host_states);
    if (waves->module)
        CU(cuModuleUnload, waves->module);
    *waves = (struct waves){0};
}

// Any number of the generator's steps comes to value * scale + offset.
struct jump {
    uint32_t scale, offset;
};

static struct jump one_then_other(struct jump first, struct jump second)
{
    return (struct jump){first.scale * second.scale, first.offset * second.scale + second.offset};
}

static struct jump jump_of(uint64_t steps)
{
    struct jump total = {1, 0};
    for (struct jump power = {MULTIPLIER, 1}; steps > 0; steps /= 2) {
        if (steps % 2)
            total = one_then_other(total, power);
        power = one_then_other(power, power);
    }
    return total;
}

enum status waves_check(struct waves *waves, uint64_t count, CUstream stream)
{
    if (waves->device_states.handles.address)
        TRY(CU(cuMemcpyDtoHAsync, waves->host_states, waves->params.states,
               thread_count(waves) * sizeof *waves->host_states, stream));
    TRY(CU(cuStreamSynchronize, stream));

    waves->steps_taken += count * WAVE_PARTS * waves->params.steps;
    const struct jump jump = jump_of(waves->steps_taken);
    for (size_t i = 0; i < thread_count(waves); i++) {
        if (waves->host_states[i] != (uint32_t)i * jump.scale + jump.offset)
            return FAIL(STATUS_FAILED, "--background: thread %zu's result is wrong", i);
    }
    return STATUS_OK;
}
