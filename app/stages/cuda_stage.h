// CUDA's share of a frame: a context, a stream, and the effects that run on it.
#pragma once

#include "base/shape.h"
#include "gpu/cuda/interop.h"
#include "stages/effects/frame_graphs.h"
#include "stages/sharing/lanes.h"

struct cuda_queue {
    baton_context *context;
    struct cuda_description *description;
    struct cuda_timer_params timer;
    struct graph_timelines timelines; // The path may set them, for its graphs.
    bool is_awaited_on_gpu;           // The path sets it, if a graphics queue waits for the stream.

    struct sharing sharing; // What the lanes are for.
    struct lanes lanes;
    bool is_in_effects_lane; // A frame failed there, so waiting for lanes.stream is not enough.
    bool is_dead;            // The latest release's wait failed, as it does after a fault.
    struct effect_runner effects;
    struct frame_graphs graphs;
};

enum status cuda_queue_create(struct cuda_queue *queue, const baton_context_params *params,
                              struct cuda_timer_params timer, struct cuda_description *description);
void cuda_queue_destroy(struct cuda_queue *queue);

// For a path's prepare and release. Each makes the context current, since another path's may be.
// Releasing first waits for the stream.
enum status cuda_queue_prepare(struct cuda_queue *queue, const struct path_shape *shape,
                               struct exposure *exposure);
void cuda_queue_release(struct cuda_queue *queue);

// The effects, in order with what is on lanes.stream. How they get there is up to the policy.
// With is_awaited_on_gpu, it waits for effects that include a user's kernel.
enum status cuda_queue_run(struct cuda_queue *queue, const struct frame *frame,
                           const struct plan_handles images[MAX_SLOT_IMAGES]);

// After the graphics API's wait for a frame. Adds the effects' time.
enum status cuda_queue_finish(struct cuda_queue *queue, const struct frame *frame,
                              struct frame_result *result);
