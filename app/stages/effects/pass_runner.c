#include "stages/effects/pass_runner.h"

#include <string.h>

#include "base/watchdog.h"
#include "gpu/memory/block.h"

// One stream runs the frames in order, so the slots share one copy of each image as packed rows.
enum status pass_runner_prepare(struct pass_runner *runner, struct pass_call where,
                                const struct settings *settings, CUmodule rows_module)
{
    runner->call = where;
    FOR_EACH_IMAGE (i, settings->pass.rows) {
        const size_t texel_bytes = plan_texel_bytes((int)i);
        TRY(block_create(where.device, extent_pixels(settings->size) * texel_bytes,
                         &runner->call.rows[i]));
        TRY(CU(cuModuleGetFunction, &runner->to_rows[i], rows_module,
               texel_bytes == 4 ? "to_rows_of_4_bytes" : "to_rows_of_8_bytes"));
    }
    return runner->call.rows[INPUT]
               ? CU(cuModuleGetFunction, &runner->from_rows, rows_module, "from_rows_of_8_bytes")
               : STATUS_OK;
}

void pass_runner_release(struct pass_runner *runner)
{
    for (int i = 0; i < MAX_SLOT_IMAGES; i++)
        block_drop(&runner->call.rows[i]);
}

static enum status copy(const struct pass_call *call, CUfunction kernel, uint32_t image)
{
    if (!call->rows[image])
        return STATUS_OK;
    const struct kernel_size size = extent_for_kernels(call->frame->size);
    const struct kernel_size block = {ROWS_BLOCK_WIDTH, ROWS_BLOCK_HEIGHT};
    union kernel_params params = {
        .rows = {{call->images[image].surface, size}, (kernel_handle)call->rows[image]->address}};
    return cuda_launch(kernel, tiles(size, block.width, block.height * ROWS_PER_THREAD), block,
                       &params, call->stream);
}

enum status pass_runner_run(struct pass_runner *runner, const struct frame *frame,
                            const struct plan_handles images[MAX_SLOT_IMAGES])
{
    struct pass_call *call = &runner->call;
    call->frame = frame;
    memcpy(call->images, images, sizeof call->images);
    for (uint32_t i = INPUT; i < MAX_SLOT_IMAGES; i++)
        TRY(copy(call, runner->to_rows[i], i));
    TRY(WATCHED_IF(false, frame->pass.run(frame->pass.context, call)));
    return copy(call, runner->from_rows, INPUT);
}
