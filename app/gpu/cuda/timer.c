#include "gpu/cuda/timer.h"

#include <float.h>

#include "base/clock.h"

#define LONG_GAP_US 1e6 // As when a window is minimised. Shorter gaps' roundings cancel out.

// The probe is stamped between the call that records it and the end of the wait for it.
static enum status calibrate(struct cuda_timer *timer)
{
    struct clock_reading best = {.error_us = INFINITY};
    for (int i = 0; i < CLOCK_READING_TRIES; i++) {
        const double before = clock_us();
        TRY(CU(cuEventRecord, timer->probe, timer->idle_stream));
        TRY(CU(cuEventSynchronize, timer->probe));
        const double error_us = (clock_us() - before) / 2;
        double since_anchor = 0;
        TRY(cuda_elapsed_us(timer->anchor, timer->probe, &since_anchor));
        if (error_us < best.error_us)
            best = (struct clock_reading){timer->anchor_us + since_anchor, before + error_us,
                                          error_us};
    }
    clock_link_renew(&timer->link, best);
    return STATUS_OK;
}

enum status cuda_timer_create(struct cuda_timer *timer, struct cuda_timer_params params)
{
    timer->params = params;
    if (params.timing == TIMING_OFF)
        return STATUS_OK;
    for (int slot = 0; slot < MAX_SLOTS; slot++) {
        for (int i = 0; i < CUDA_MARK_COUNT; i++) {
            if (i == CUDA_MARK_START || i >= CUDA_MARK_END || params.timing == TIMING_KERNELS)
                TRY(CU(cuEventCreate, &timer->marks[slot][i], CU_EVENT_DEFAULT));
        }
    }
    if (params.timing < TIMING_TIMELINE)
        return STATUS_OK;
    TRY(CU(cuEventCreate, &timer->anchor, CU_EVENT_DEFAULT));
    TRY(CU(cuEventCreate, &timer->probe, CU_EVENT_DEFAULT));
    TRY(CU(cuStreamCreate, &timer->idle_stream, CU_STREAM_NON_BLOCKING));
    TRY(CU(cuEventRecord, timer->anchor, timer->idle_stream));
    TRY(CU(cuEventSynchronize, timer->anchor));
    return calibrate(timer);
}

void cuda_timer_destroy(struct cuda_timer *timer)
{
    for (int slot = 0; slot < MAX_SLOTS; slot++) {
        for (int i = 0; i < CUDA_MARK_COUNT; i++)
            cuda_destroy_event(timer->marks[slot][i]);
    }
    cuda_destroy_event(timer->anchor);
    cuda_destroy_event(timer->probe);
    cuda_destroy_stream(timer->idle_stream);
    *timer = (struct cuda_timer){0};
}

enum status cuda_timer_mark(const struct cuda_timer *timer, uint32_t slot, int mark,
                            CUstream stream)
{
    CUevent event = timer->marks[slot][mark];
    return event ? CU(cuEventRecord, event, stream) : STATUS_OK;
}

static enum status keep_in_step(struct cuda_timer *timer)
{
    const struct clock_link *graphics = timer->params.graphics_link;
    if (timer->follows_graphics)
        return STATUS_OK;
    if (!graphics || !clock_link_is_set(graphics))
        return clock_link_is_due(&timer->link) ? calibrate(timer) : STATUS_OK;

    const struct clock_reading own = timer->link.latest;
    const double graphics_us = graphics->latest.device_us + own.host_us - graphics->latest.host_us;
    timer->to_graphics_us = graphics_us - own.device_us;
    timer->to_graphics_error_us += own.error_us + clock_link_error(graphics, graphics_us);
    timer->follows_graphics = true;
    return STATUS_OK;
}

static double to_host(const struct cuda_timer *timer, double own_us)
{
    return timer->follows_graphics
               ? clock_link_to_host(timer->params.graphics_link, own_us + timer->to_graphics_us)
               : clock_link_to_host(&timer->link, own_us);
}

// CUDA gives the time between events as a float, so the anchor has to stay recent. The event in *to
// becomes the anchor, and the slot gets the old anchor to record again.
static enum status move_anchor(struct cuda_timer *timer, CUevent *to)
{
    double since_anchor = 0;
    TRY(cuda_elapsed_us(timer->anchor, *to, &since_anchor));
    CUevent old = timer->anchor;
    timer->anchor = *to;
    timer->anchor_us += since_anchor;
    if (since_anchor > LONG_GAP_US)
        timer->to_graphics_error_us += since_anchor * FLT_EPSILON;
    *to = old;
    return STATUS_OK;
}

enum status cuda_timer_read(struct cuda_timer *timer, const struct frame *frame,
                            const struct plan *plan, struct frame_result *result)
{
    if (timer->params.timing == TIMING_OFF)
        return STATUS_OK;
    CUevent *marks = timer->marks[frame->slot];
    if (frame->pass.run)
        TRY(cuda_elapsed_us(marks[CUDA_MARK_PASS], marks[CUDA_MARK_START], &result->times.pass));
    TRY(cuda_elapsed_us(marks[CUDA_MARK_START], marks[CUDA_MARK_END], &result->times.post));
    if (timer->params.timing < TIMING_TIMELINE)
        return STATUS_OK;

    TRY(move_anchor(timer, &marks[CUDA_MARK_START]));
    TRY(keep_in_step(timer));
    struct timeline *timeline = &result->timeline;
    const double start = timer->anchor_us;
    timeline->post.start = to_host(timer, start);
    timeline->post.end = to_host(timer, start + result->times.post);
    timeline->error_us += timer->follows_graphics ? timer->to_graphics_error_us
                                                  : clock_link_error(&timer->link, start);

    timeline->kernel_count = timer->params.timing == TIMING_KERNELS ? plan->launch_count : 0;
    for (int i = 0; i < timeline->kernel_count; i++) {
        double since_start = 0;
        TRY(cuda_elapsed_us(timer->anchor,
                            marks[i + 1 < plan->launch_count ? i + 1 : CUDA_MARK_END],
                            &since_start));
        timeline->kernels[i].name = plan->launches[i].kernel;
        timeline->kernels[i].end = to_host(timer, start + since_start);
    }
    return STATUS_OK;
}
