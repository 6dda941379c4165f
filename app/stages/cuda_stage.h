// CUDA's share of a frame: a context, a stream, and the effects that run on it.
#pragma once

#include "base/settings.h"
#include "gpu/cuda/interop.h"
#include "stages/effects/frame_graphs.h"
#include "stages/effects/pass_runner.h"
#include "stages/isolation/green.h"

struct cuda_stage {
    baton_context *context;
    CUstream stream; // For the hand-offs, and as a rule the effects.
    struct pass_runner pass;
    struct effect_runner effects;
    struct cuda_description *description;
    CUevent ended[MAX_SLOTS]; // Only where there is a user's code to wait for.
    bool is_dead;             // Whether the last release's wait failed, as it does after a fault.

    // The path sets the next three fields.
    struct cuda_timer_params timer;
    bool is_awaited_on_gpu;           // A graphics queue waits for the stream.
    struct graph_timelines timelines; // For a graph to do the hand-offs on.

    // The remaining fields are cuda_sharing.c's.
    CUstream ordinary_stream; // Kept here while a priority stream takes its place.
    struct green green;
    struct frame_graphs graphs;
};

enum status cuda_stage_create(struct cuda_stage *stage, const baton_context_params *params,
                              struct cuda_description *description);
void cuda_stage_destroy(struct cuda_stage *stage);

// A path's prepare and release call these. Each makes the stage's context current, since another
// path's may be current. Releasing first waits for the stream.
enum status cuda_stage_prepare(struct cuda_stage *stage, const struct settings *settings,
                               const struct plan *plan, struct exposure *exposure);
void cuda_stage_release(struct cuda_stage *stage);

// Restores the context and the watchdog's probe, for an engine that shares its thread with others.
enum status cuda_stage_resume(struct cuda_stage *stage);

// Queues copies of the shapes that have changed, into a buffer that graphics will read. The stream
// may hold a user's code, so the host, and not graphics, must be the one to wait for the copies.
enum status cuda_stage_copy_geometry(const struct cuda_stage *stage,
                                     const struct geometry *geometry,
                                     struct shape_versions *versions, const baton_buffer *buffer);

// Queues any pass, and the effects, on the stream.
enum status cuda_stage_run(struct cuda_stage *stage, const struct frame *frame,
                           const struct plan_handles images[MAX_SLOT_IMAGES]);

// A user's code may well fault. With graphics waiting for it, a present could block for good, and
// nothing ends OpenGL's wait. So call this before graphics is told to wait: it waits on the host
// for the CUDA work of a frame that runs such code. For any other frame it does nothing.
enum status cuda_stage_await_users_code(const struct cuda_stage *stage, const struct frame *frame);

// Call this after the graphics API's wait for a frame. It adds the effects' time to the result.
enum status cuda_stage_finish(struct cuda_stage *stage, const struct frame *frame,
                              struct frame_result *result);
