#include "stages/cuda_stage.h"

#include "base/nvtx.h"
#include "base/watchdog.h"
#include "stages/cuda_sharing.h"

// The frame ---------------------------------------------------------------------------------------

enum status cuda_stage_copy_geometry(const struct cuda_stage *stage,
                                     const struct geometry *geometry,
                                     struct shape_versions *versions, const baton_buffer *buffer)
{
    for (const struct shape *shape; (shape = next_changed_shape(geometry, versions));)
        TRY(CU(cuMemcpyDtoDAsync, baton_buffer_cuda_pointer(buffer) + shape->offset,
               (CUdeviceptr)shape->data, shape->bytes, stage->stream));
    return STATUS_OK;
}

enum status cuda_stage_run(struct cuda_stage *stage, const struct frame *frame,
                           const struct plan_handles images[MAX_SLOT_IMAGES])
{
    if (frame->pass.run) {
        TRY(cuda_timer_mark(&stage->effects.timer, frame->slot, CUDA_MARK_PASS, stage->stream));
        TRY(pass_runner_run(&stage->pass, frame, images));
    }
    TRY(stage->graphs.runner ? cuda_sharing_launch(stage, frame, images)
                             : effect_runner_run(&stage->effects, frame, images, stage->stream));
    CUevent ended = stage->ended[frame->slot];
    return ended ? CU(cuEventRecord, ended, stage->stream) : STATUS_OK;
}

enum status cuda_stage_await_users_code(const struct cuda_stage *stage, const struct frame *frame)
{
    return stage->ended[frame->slot] ? cuda_poll_event(stage->ended[frame->slot]) : STATUS_OK;
}

enum status cuda_stage_finish(struct cuda_stage *stage, const struct frame *frame,
                              struct frame_result *result)
{
    return cuda_timer_read(&stage->effects.timer, frame, &stage->effects.plan, result);
}

// Set-up and teardown -----------------------------------------------------------------------------

static enum status make_current(const struct cuda_stage *stage)
{
    return CU(cuCtxSetCurrent, baton_context_cuda_context(stage->context));
}

enum status cuda_stage_create(struct cuda_stage *stage, const baton_context_params *params,
                              struct cuda_description *description)
{
    stage->description = description;
    TRY(interop_open(*params, &stage->context));
    TRY(cuda_load());
    description->device = baton_context_cuda_device(stage->context);
    TRY(CU(cuDriverGetVersion, &description->driver_version));
    TRY(CU(cuDeviceGetName, description->gpu, sizeof description->gpu, description->device));

    TRY(make_current(stage));
    TRY(CU(cuStreamCreate, &stage->stream, CU_STREAM_NON_BLOCKING));
    nvtx_name_stream(stage->stream, "effects");
    return effect_runner_create(&stage->effects);
}

void cuda_stage_destroy(struct cuda_stage *stage)
{
    if (stage->context && cuda.cuCtxSetCurrent && make_current(stage) == STATUS_OK) {
        cuda_destroy_stream(stage->stream);
        effect_runner_destroy(&stage->effects);
        CU(cuCtxSetCurrent, NULL);
    }
    baton_context_destroy(&stage->context);
    *stage = (struct cuda_stage){0};
}

static enum status check_kernels(void *stage)
{
    const CUresult state = cuda.cuStreamQuery(((struct cuda_stage *)stage)->stream);
    return state == CUDA_ERROR_NOT_READY ? STATUS_OK : cuda_check("a kernel", state);
}

enum status cuda_stage_resume(struct cuda_stage *stage)
{
    watchdog_set_probe(check_kernels, stage);
    return make_current(stage);
}

static enum status prepare_for_users_code(struct cuda_stage *stage, const struct settings *settings)
{
    const struct pass_call where = {
        .device = stage->description->device,
        .context = baton_context_cuda_context(stage->context),
        .stream = stage->stream,
    };
    for (uint32_t i = 0; stage->is_awaited_on_gpu && i < settings->in_flight; i++)
        TRY(CU(cuEventCreate, &stage->ended[i], CU_EVENT_DISABLE_TIMING));
    return pass_runner_prepare(&stage->pass, where, settings,
                               stage->effects.modules[PLAN_MODULE_ROWS]);
}

enum status cuda_stage_prepare(struct cuda_stage *stage, const struct settings *settings,
                               const struct plan *plan, struct exposure *exposure)
{
    TRY(cuda_stage_resume(stage));
    TRY(cuda_sharing_choose_stream(stage, &settings->sharing));
    TRY(effect_runner_prepare(&stage->effects, plan, exposure, stage->stream));
    if (settings_run_users_code(settings))
        TRY(prepare_for_users_code(stage, settings));
    const enum status status = cuda_sharing_wants_graphs(&settings->sharing)
                                   ? cuda_sharing_capture(stage, settings)
                                   : cuda_timer_create(&stage->effects.timer, stage->timer);
    return first_failure(status, make_current(stage));
}

void cuda_stage_release(struct cuda_stage *stage)
{
    watchdog_set_probe(NULL, NULL);
    if (!stage->stream || make_current(stage) != STATUS_OK)
        return;
    if (stage->green.stream) // After a failed frame, stage->stream may not wait for the green one.
        CU(cuStreamSynchronize, stage->green.stream);
    stage->is_dead = effect_runner_release(&stage->effects, stage->stream) != STATUS_OK;
    pass_runner_release(&stage->pass);
    for (int i = 0; i < MAX_SLOTS; i++) {
        cuda_destroy_event(stage->ended[i]);
        stage->ended[i] = NULL;
    }
    frame_graphs_destroy(&stage->graphs);
    cuda_timer_destroy(&stage->effects.timer);
    cuda_sharing_release(stage);
}
