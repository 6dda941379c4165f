// What --isolate and --graph change in the CUDA stage: its stream, and how it launches the effects.
#pragma once

#include "stages/cuda_stage.h"

// After the green policy's wait on the host, the GPU is idle until the effects are launched. A
// graph is a single launch, which keeps that idle time short and even.
static inline bool cuda_sharing_wants_graphs(const struct sharing *sharing)
{
    return sharing->graph || sharing->policy == POLICY_GREEN;
}

// Call this before anything is queued on the stage's stream.
enum status cuda_sharing_choose_stream(struct cuda_stage *stage, const struct sharing *sharing);

// Captures the effects as graphs, once they are prepared. It also creates their timer, and may
// leave another context current.
enum status cuda_sharing_capture(struct cuda_stage *stage, const struct settings *settings);

// Call this in place of effect_runner_run, once the effects are captured.
enum status cuda_sharing_launch(struct cuda_stage *stage, const struct frame *frame,
                                const struct plan_handles images[MAX_SLOT_IMAGES]);

// Puts the ordinary stream back. No stream may have work.
void cuda_sharing_release(struct cuda_stage *stage);
