// Shows an array from C: the Mandelbrot set, as it is worked out row by row. It needs no GPU.
//
// Look at the loop, which is free to take its time. With the name of a PNG, it opens no window.
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <threads.h>

#include <baton/view.h>

#define WIDTH 900
#define HEIGHT 600
#define MOST_STEPS 400

static float grey[HEIGHT][WIDTH];

static float escape_time(double complex point)
{
    int steps = 0;
    for (double complex z = 0; steps < MOST_STEPS && cabs(z) < 2; z = z * z + point)
        steps++;
    return sqrtf((float)(steps % MOST_STEPS) / MOST_STEPS);
}

int main(int argc, char **argv)
{
    const baton_view_params params = {WIDTH, HEIGHT, .flags = argc > 1 ? BATON_VIEW_HEADLESS : 0};
    const baton_view_array image = {grey, BATON_VIEW_FLOAT32, .shape = {HEIGHT, WIDTH, 1}};
    baton_view *view;
    baton_view_result error = baton_view_open(&params, &view);
    for (int y = 0; !error && y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++)
            grey[y][x] = escape_time(3.0 * x / WIDTH - 2.1 + I * (2.0 * y / HEIGHT - 1));
        error = baton_view_show(view, &image, NULL, 0);
    }
    if (!error && argc > 1)
        error = baton_view_save(view, argv[1]);
    while (!error && argc == 1 && baton_view_is_open(view))
        thrd_sleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    if (error)
        fprintf(stderr, "%s\n", baton_view_error_message());
    if (baton_view_close(&view)) {
        fprintf(stderr, "%s\n", baton_view_error_message());
        return 1;
    }
    return error ? 1 : 0;
}
