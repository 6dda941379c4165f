// A window with a CUDA kernel on each frame: bands of light sweep through the scene's depth.
#include <baton/view.h>
#include <cuda_fp16.h>
#include <stdio.h>

__global__ void sweep(half *rgba, const float *depth, int count, float time)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count && isfinite(depth[i]))
        rgba[4 * i + 1] += __float2half(powf(fabsf(sinf(depth[i] - 2 * time)), 60));
}

int main()
{
    baton_view_pass pass = {};
    pass.pointers = BATON_VIEW_COLOR | BATON_VIEW_DEPTH;
    pass.run = [](const baton_view_frame *f, void *) -> int {
        const int count = f->width * f->height;
        sweep<<<count / 256 + 1, 256, 0, f->stream>>>((half *)f->color.pointer,
                                                      (float *)f->depth.pointer, count, f->time);
        return cudaGetLastError();
    };
    baton_view *view;
    baton_view_result error = baton_view_open(NULL, &view);
    while (!error && baton_view_is_open(view))
        error = baton_view_render(view, &pass);
    if (error)
        puts(baton_view_error_message());
    if (baton_view_close(&view))
        return puts(baton_view_error_message()), 1;
    return error ? 1 : 0;
}
