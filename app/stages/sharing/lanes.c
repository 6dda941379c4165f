#include "stages/sharing/lanes.h"

#include "base/nvtx.h"

static enum status open_ordinary(struct lanes *lanes, CUdevice device,
                                 const struct sharing *sharing)
{
    (void)device, (void)sharing;
    return CU(cuStreamCreate, &lanes->stream, CU_STREAM_NON_BLOCKING);
}

static const struct lanes_type ordinary_lanes = {.open = open_ordinary};

enum status lanes_open(struct lanes *lanes, baton_context *context, const struct sharing *sharing)
{
    static const struct lanes_type *const types[POLICY_COUNT] = {
        [POLICY_NONE] = &ordinary_lanes,
        [POLICY_PRIORITY] = &priority_lanes,
        [POLICY_GREEN] = &green_lanes,
        [POLICY_PACED] = &ordinary_lanes,
    };
    lanes->type = types[sharing->policy];
    lanes->context = lanes->effects_context = baton_context_cuda_context(context);
    TRY(lanes->type->open(lanes, baton_context_cuda_device(context), sharing));
    if (!lanes->effects_stream)
        lanes->effects_stream = lanes->stream;
    nvtx_name_stream(lanes->effects_stream, "effects");
    return STATUS_OK;
}

void lanes_close(struct lanes *lanes)
{
    if (lanes->type && lanes->type->close)
        lanes->type->close(lanes);
    cuda_destroy_stream(lanes->stream);
    *lanes = (struct lanes){0};
}

enum status lanes_enter(const struct lanes *lanes)
{
    return lanes->type->enter ? lanes->type->enter(lanes) : STATUS_OK;
}

enum status lanes_leave(const struct lanes *lanes)
{
    return lanes->type->leave ? lanes->type->leave(lanes) : STATUS_OK;
}
