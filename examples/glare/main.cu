// A pass that needs CUDA: lens glare, with cuFFT. With the name of a PNG, it opens no window.
#include <stdio.h>

#include "glare.cuh"

int main(int argc, char **argv)
{
    Glare glare;
    baton_view_pass pass = {};
    pass.pointers = BATON_VIEW_COLOR;
    pass.user = &glare;
    pass.run = [](const baton_view_frame *frame, void *user) {
        return ((Glare *)user)
            ->add_to((half *)frame->color.pointer, frame->width, frame->height, frame->stream);
    };

    baton_view_params params = {};
    params.flags = argc > 1 ? BATON_VIEW_HEADLESS : BATON_VIEW_HUD;
    baton_view *view;
    baton_view_result error = baton_view_open(&params, &view);
    for (int frame = 0; !error && baton_view_is_open(view) && (argc == 1 || frame < 60); frame++)
        error = baton_view_render(view, &pass);
    if (!error && argc > 1)
        error = baton_view_save(view, argv[1]);
    glare.release();
    if (error)
        puts(baton_view_error_message());
    if (baton_view_close(&view))
        return puts(baton_view_error_message()), 1;
    return error ? 1 : 0;
}
