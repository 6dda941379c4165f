// baton_view_render: the view's thread makes the frame, and the caller's runs the pass.
#include "base/text.h"
#include "view/calls.h"
#include "view/thread.h"

#if BATON_WITH_CUDA
#include "gpu/cuda/interop.h"
#endif

#define KNOWN_IMAGES (2 * BATON_VIEW_MOTION - 1)

#define MOST_JOINED_STREAMS 8

_Static_assert(BATON_VIEW_DEPTH << INPUT == 1 << DEPTH &&
                   BATON_VIEW_NORMAL << INPUT == 1 << NORMAL &&
                   BATON_VIEW_MOTION << INPUT == 1 << MOTION,
               "the header's bits follow the images' numbers, from the input on");

struct rendering {
    baton_view_frame frame; // First, so that a pointer to the frame also points to this struct.
    struct CUstream_st *joined[MOST_JOINED_STREAMS];
    int joined_count;
    bool has_joined_all;

    baton_view *view;
    baton_view_pass pass;
    const struct pass_call *call;
    int pass_error;
    enum status context_status;
    char refusal[LINE_BYTES];
};

static baton_view_image image_of(const struct pass_call *call, uint32_t image)
{
    struct block *rows = call->rows[image];
    return (baton_view_image){call->images[image].texture, call->images[image].surface,
                              rows ? rows->address : NULL, (struct baton_view_memory *)rows};
}

static void call_function(struct rendering *rendering)
{
    const struct pass_call *call = rendering->call;
    rendering->frame = (baton_view_frame){
        .number = rendering->view->render_count,
        .time = call->frame->seconds,
        .width = (int)call->frame->size.width,
        .height = (int)call->frame->size.height,
        .device = call->device,
        .stream = call->stream,
        .color = image_of(call, INPUT),
        .depth = image_of(call, DEPTH),
        .normal = image_of(call, NORMAL),
        .motion = image_of(call, MOTION),
    };
    const baton_view_pass *pass = &rendering->pass;
    rendering->pass_error =
        (call->device == ON_HOST ? pass->run_on_host : pass->run)(&rendering->frame, pass->user);
}

#if BATON_WITH_CUDA
static enum status follow(CUstream stream, CUstream other)
{
    CUevent event = NULL;
    TRY(CU(cuEventCreate, &event, CU_EVENT_DISABLE_TIMING));
    enum status status = CU(cuEventRecord, event, other);
    if (status == STATUS_OK)
        status = CU(cuStreamWaitEvent, stream, event, 0);
    cuda_destroy_event(event);
    return status;
}

// The function may leave another context current, as the runtime does when it changes device.
static enum status call_in_context(struct rendering *rendering)
{
    call_function(rendering);
    TRY(CU(cuCtxSetCurrent, rendering->call->context));
    if (rendering->has_joined_all)
        return cuda_check("cuCtxSynchronize", cuda.cuCtxSynchronize());
    for (int i = 0; i < rendering->joined_count; i++)
        TRY(follow(rendering->call->stream, rendering->joined[i]));
    return STATUS_OK;
}

// The host waits, because a second stream that waited for the render would hold on to the GPU's
// time slice, which the render needs.
static enum status join(struct rendering *rendering, CUstream stream)
{
    for (int i = 0; i < rendering->joined_count; i++) {
        if (rendering->joined[i] == stream)
            return STATUS_OK;
    }
    if (rendering->joined_count == MOST_JOINED_STREAMS)
        return FAIL(STATUS_BAD_INPUT, "a pass can join at most %d streams", MOST_JOINED_STREAMS);
    rendering->joined[rendering->joined_count++] = stream;
    return cuda_poll_stream(rendering->call->stream);
}

static enum status join_all(struct rendering *rendering)
{
    rendering->has_joined_all = true;
    return cuda_poll_stream(rendering->call->stream);
}
#else
#define join_all(rendering) FAIL_NO_TOOLKIT()
#define join(rendering, stream) FAIL_NO_TOOLKIT()
#endif

baton_view_result baton_view_join_stream(const baton_view_frame *frame, struct CUstream_st *stream)
{
    if (!frame || frame->device == ON_HOST)
        return result_of(FAIL(STATUS_BAD_INPUT, "only a frame on a GPU has a stream to join"));
    return stream == frame->stream ? BATON_VIEW_OK
                                   : result_of(join((struct rendering *)frame, stream));
}

baton_view_result baton_view_join_all_streams(const baton_view_frame *frame)
{
    if (!frame || frame->device == ON_HOST)
        return result_of(FAIL(STATUS_BAD_INPUT, "only a frame on a GPU has streams to join"));
    return result_of(join_all((struct rendering *)frame));
}

// Runs on the caller's thread. A failure here goes to the caller, and does not end the view.
static void run_for_caller(void *argument)
{
    struct rendering *rendering = argument;
#if BATON_WITH_CUDA
    if (rendering->call->context) {
        rendering->context_status =
            IN_CUDA_CONTEXT(rendering->call->context, call_in_context(rendering));
        return;
    }
#endif
    call_function(rendering);
}

static enum status run_pass(void *context, const struct pass_call *call)
{
    struct rendering *rendering = context;
    rendering->call = call;
    view_publish(rendering->view);
    thread_call_back(run_for_caller, rendering);
    return STATUS_OK;
}

static enum status make_frame(baton_view *view, void *argument)
{
    struct rendering *rendering = argument;
    const baton_view_pass *pass = &rendering->pass;
    const struct pass_needs needs = {pass->run, pass->run_on_host,
                                     (pass->inputs | pass->pointers) << INPUT & PLAN_AUX_IMAGES,
                                     pass->pointers << INPUT};
    const char *refusal = NULL;
    TRY(pass_exists(&needs)
            ? view_render(view, needs, (struct pass){run_pass, rendering}, &refusal)
            : view_render(view, (struct pass_needs){0}, (struct pass){0}, &refusal));
    APPEND(rendering->refusal, "%s", refusal ? refusal : "");
    view->render_count += !refusal;
    return STATUS_OK;
}

static enum status render(struct rendering *rendering)
{
    baton_view *view = rendering->view;
    TRY(view_check(view));
    TRY(CHECK_RESERVED(&rendering->pass));
    if ((rendering->pass.inputs | rendering->pass.pointers) & ~(uint32_t)KNOWN_IMAGES)
        return FAIL(STATUS_BAD_INPUT, "the pass asks for an image that this release does not know");

    view_await_turn(view, view->is_served ? view->screen_period_us
                                          : view->fps_period_us); // A window has its own vsync.
    view_note_callers_gpu(view, ON_HOST);
    view->shows_images = false;
    TRY(view_run(view, make_frame, rendering));
    return *rendering->refusal ? FAIL(STATUS_UNAVAILABLE, "%s", rendering->refusal)
                               : rendering->context_status;
}

baton_view_result baton_view_render(baton_view *view, const baton_view_pass *pass)
{
    struct rendering rendering = {.view = view, .pass = pass ? *pass : (baton_view_pass){0}};
    const baton_view_result result = result_of(render(&rendering));
    if (result != BATON_VIEW_OK || rendering.pass_error == 0)
        return result;
    result_of(FAIL(STATUS_FAILED, "the pass returned %d", rendering.pass_error));
    return BATON_VIEW_PASS_FAILED;
}

void baton_view_hold_memory(struct baton_view_memory *memory)
{
    if (memory)
        block_hold((struct block *)memory);
}

void baton_view_drop_memory(struct baton_view_memory *memory)
{
    block_drop(&(struct block *){(struct block *)memory});
    failure_forget();
}
