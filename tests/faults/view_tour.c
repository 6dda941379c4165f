// Shows, draws, renders and saves through <baton/view.h> on the path that it is given, and stops at
// the first failure. With another argument before that, it opens a window.
#include <stdio.h>
#include <string.h>

#include <baton/view.h>

#include "commands/console.h"
#include "gpu/memory/block.h"

#define VIEW(call) ((call) == BATON_VIEW_OK ? STATUS_OK : STATUS_FAILED)

static bool joins_all; // On one path, since at its rate the view has time for only one frame.

static int join_default_stream(const baton_view_frame *frame, void *unused)
{
    (void)unused;
    if (frame->device >= 0 && (joins_all ? baton_view_join_all_streams(frame)
                                         : baton_view_join_stream(frame, NULL)) != BATON_VIEW_OK)
        notice("%s", baton_view_error_message());
    return 0;
}

static enum status go_round(baton_view *view, const void *on_gpu)
{
    static const float on_host[9];
    const baton_view_pass pass = {join_default_stream, .pointers = BATON_VIEW_COLOR,
                                  .run_on_host = join_default_stream};
    baton_view_pixels pixels;
    for (int i = 0; i < 4; i++) {
        TRY(VIEW(baton_view_show(view,
                                 &(baton_view_array){i == 0 ? on_host : on_gpu, .shape = {3, 3, 1}},
                                 NULL, i == 3 ? BATON_VIEW_LINEAR : 0)));
        TRY(VIEW(baton_view_read(view, &pixels)));
    }
    TRY(VIEW(baton_view_geometry(view,
                                 &(baton_view_shapes){.positions = {on_gpu, .shape = {3, 3}},
                                                      .colors = {on_host, .shape = {3, 3}}},
                                 NULL, BATON_VIEW_WAIT)));
    TRY(VIEW(baton_view_render(view, &pass)));
    return VIEW(baton_view_save(view, "view.png"));
}

int main(int argc, char **argv)
{
    // At this rate the view draws only when it is asked, so every run makes the same calls.
    const baton_view_params params = {9,
                                      7,
                                      argc > 2 ? 0 : BATON_VIEW_HEADLESS,
                                      .path = argv[argc - 1],
                                      .timings = "t.csv",
                                      .fps = 1e-9f};
    joins_all = !strcmp(params.path, "gl");
    baton_view *view = NULL;
    struct block *on_gpu = NULL;
    baton_view_set_log(console_print_notice);
    enum status status = block_create(0, sizeof(float[9]), &on_gpu);
    if (status == STATUS_OK)
        status = VIEW(baton_view_open(&params, &view));
    if (status == STATUS_OK)
        status = go_round(view, on_gpu->address);
    if (status != STATUS_OK)
        notice("%s", baton_view_error_message());
    const bool has_closed = baton_view_close(&view) == BATON_VIEW_OK;
    block_drop(&on_gpu);
    if (!has_closed || failure_is_pending())
        notice("%s", failure_take());
    return status != STATUS_OK || !has_closed;
}
