#include "stages/isolation/background.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "gpu/cuda/capture.h"
#include "gpu/cuda/interop.h"
#include "stages/isolation/paced.h"
#include "stages/isolation/waves.h"

#define QUEUED_WAVES 3 // Enough that the GPU never waits for this thread.

struct background {
    struct sharing sharing;
    atomic_ullong *wave_count;
    baton_context *context;
    CUstream own_stream;
    struct waves waves;
    struct gap gap;

    // The remaining fields are in use from background_start to background_stop.
    struct background_stream place;
    struct captured graph;
    CUevent wave_done[QUEUED_WAVES];
    pthread_t thread;
    bool is_running;
    atomic_bool should_stop, has_failed;
    char failure[1024];
};

// The thread --------------------------------------------------------------------------------------

static enum status queue_wave(void *argument)
{
    const struct background *background = argument;
    return waves_launch(&background->waves, background->place.stream);
}

static enum status issue(struct background *background, uint64_t number)
{
    CUstream stream = background->place.stream;
    TRY(background->graph.launchable ? CU(cuGraphLaunch, background->graph.launchable, stream)
                                     : queue_wave(background));
    return CU(cuEventRecord, background->wave_done[number % QUEUED_WAVES], stream);
}

static enum status keep_busy(struct background *background)
{
    uint64_t issued = 0;
    uint64_t done = 0;
    TRY(CU(cuCtxSetCurrent, background->place.context));
    while (!background->should_stop || done < issued) {
        const uint64_t queued = issued - done;
        if (!background->should_stop && queued < QUEUED_WAVES &&
            gap_has_room(&background->gap, (double)(queued + 1) * background->waves.wave_us)) {
            TRY(issue(background, issued++));
        } else if (queued > 0) {
            TRY(CU(cuEventSynchronize, background->wave_done[done++ % QUEUED_WAVES]));
            ++*background->wave_count;
        } else {
            gap_await_change(&background->gap);
        }
    }
    return waves_check(&background->waves, done, background->place.stream);
}

static void *run_thread(void *argument)
{
    struct background *background = argument;
    const enum status status = keep_busy(background);
    if (status != STATUS_OK) // Waves may still be queued.
        CU(cuStreamSynchronize, background->place.stream);
    if (first_failure(status, CU(cuCtxSetCurrent, NULL)) != STATUS_OK) {
        snprintf(background->failure, sizeof background->failure, "%s", failure_take());
        background->has_failed = true;
    }
    return NULL;
}

// Starting and stopping ---------------------------------------------------------------------------

// A memory fence waits for all writes in flight in its own sync domain, and writes to the host are
// slow, so the waves get another domain. As an attribute of the stream, the domain also goes into
// the graph nodes that are captured from that stream.
static enum status use_remote_domain(const struct background *background)
{
    int domains = 0;
    TRY(CU(cuDeviceGetAttribute, &domains, CU_DEVICE_ATTRIBUTE_MEM_SYNC_DOMAIN_COUNT,
           baton_context_cuda_device(background->context)));
    if (domains < 2)
        return FAIL(STATUS_UNAVAILABLE,
                    "--sync-domains needs a GPU with more than one, as Hopper has");
    const CUstreamAttrValue remote = {.memSyncDomain = CU_LAUNCH_MEM_SYNC_DOMAIN_REMOTE};
    return CU(cuStreamSetAttribute, background->place.stream, CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN,
              &remote);
}

static enum status prepare_stream(struct background *background)
{
    if (background->sharing.sync_domains)
        TRY(use_remote_domain(background));
    if (background->sharing.graph)
        TRY(capture(&background->graph, background->place.stream, queue_wave, background));
    for (int i = 0; i < QUEUED_WAVES; i++)
        TRY(CU(cuEventCreate, &background->wave_done[i], CU_EVENT_DISABLE_TIMING));
    return STATUS_OK;
}

enum status background_start(struct background *background, struct background_stream place)
{
    const struct background_stream own = {baton_context_cuda_context(background->context),
                                          background->own_stream};
    background->place = place.stream ? place : own;
    background->should_stop = false;
    gap_open_until(&background->gap, 0);
    TRY(IN_CUDA_CONTEXT(background->place.context, prepare_stream(background)));
    background->is_running = pthread_create(&background->thread, NULL, run_thread, background) == 0;
    return background->is_running ? STATUS_OK
                                  : FAIL(STATUS_FAILED, "cannot start the background's thread");
}

void background_allow_until(struct background *background, double time)
{
    gap_open_until(&background->gap, time);
}

bool background_has_failed(const struct background *background)
{
    return background->has_failed;
}

enum status background_stop(struct background *background)
{
    if (background->is_running) {
        background->should_stop = true;
        gap_open_until(&background->gap, 0);
        pthread_join(background->thread, NULL);
        background->is_running = false;
    }
    captured_destroy(&background->graph);
    for (int i = 0; i < QUEUED_WAVES; i++) {
        cuda_destroy_event(background->wave_done[i]);
        background->wave_done[i] = NULL;
    }
    return atomic_exchange(&background->has_failed, false)
               ? FAIL(STATUS_FAILED, "%s", background->failure)
               : STATUS_OK;
}

static enum status create_waves(struct background *background)
{
    TRY(CU(cuStreamCreate, &background->own_stream, CU_STREAM_NON_BLOCKING));
    const enum status status =
        waves_create(&background->waves, baton_context_cuda_device(background->context),
                     &background->sharing, background->own_stream);
    if (status != STATUS_OK) // The trial waves may still be queued.
        CU(cuStreamSynchronize, background->own_stream);
    return status;
}

static enum status destroy_waves(struct background *background)
{
    waves_destroy(&background->waves);
    cuda_destroy_stream(background->own_stream);
    return STATUS_OK;
}

enum status background_create(struct background **out, int device, const struct sharing *sharing,
                              atomic_ullong *wave_count)
{
    TRY(cuda_load());
    struct background *background = *out = calloc(1, sizeof *background);
    if (!background)
        return FAIL_NO_MEMORY();
    background->sharing = *sharing;
    background->wave_count = wave_count;
    enum status status = gap_create(&background->gap);
    if (status == STATUS_OK)
        status = interop_open((baton_context_params){.cuda_device = device}, &background->context);
    if (status == STATUS_OK)
        status = IN_CONTEXT(background->context, create_waves(background));
    if (status != STATUS_OK)
        background_destroy(out);
    return status;
}

void background_destroy(struct background **handle)
{
    struct background *background = *handle;
    if (!background)
        return;
    background_stop(background);
    if (background->context)
        IN_CONTEXT(background->context, destroy_waves(background));
    baton_context_destroy(&background->context);
    gap_destroy(&background->gap);
    free(background);
    *handle = NULL;
}
