// CUDA's share of a frame: a context, a stream, and the effects that run on it.
#pragma once

#include "cuda/description.h"
#include "cuda/effect_runner.h"

struct cuda_queue {
    baton_context *context;
    CUstream stream;
    struct effect_runner effects;
};

enum status cuda_queue_create(struct cuda_queue *queue, const baton_context_params *params,
                              struct cuda_timer_params timer, struct cuda_description *description);
void cuda_queue_destroy(struct cuda_queue *queue);

// For a path's prepare and release. Each makes the context current, since another path's may be.
// Releasing first waits for the stream.
enum status cuda_queue_prepare(struct cuda_queue *queue, const struct plan *plan,
                               struct exposure *exposure);
void cuda_queue_release(struct cuda_queue *queue);

// After the graphics API's wait for a frame, which gave `waited`. Adds the effects' time.
enum status cuda_queue_finish(struct cuda_queue *queue, const struct frame *frame,
                              enum status waited, struct frame_result *result);
