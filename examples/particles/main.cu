// A million particles on a strange attractor, simulated by CUDA and drawn from its memory. Drag to
// orbit, and try the slider. With the name of a PNG, it opens no window.
#include <baton/view.h>
#include <stdio.h>

#define COUNT 1000000
#define STEP 0.003f

struct particle {
    float x, y, z;
    float red, green, blue;
};

__device__ float noise(unsigned seed)
{
    seed = (seed ^ seed >> 16) * 0x45d9f3b;
    seed = (seed ^ seed >> 16) * 0x45d9f3b;
    return (seed ^ seed >> 16) / 4294967296.0f;
}

// Lorenz's equations, turned to face the camera. The colour shows the speed.
__global__ void move(struct particle *particles, float rho, int is_first)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= COUNT)
        return;
    struct particle p = particles[i];
    if (is_first)
        p = {40 * noise(3 * i) - 20, 50 * noise(3 * i + 1), 40 * noise(3 * i + 2) - 20};
    const float dx = -10 * (p.z + p.x);
    const float dy = -p.x * p.z - 8 * p.y / 3;
    const float dz = p.x * (p.y - rho) - p.z;
    const float heat = __saturatef(norm3df(dx, dy, dz) / 220);
    const float shade = 0.6f + 0.4f * noise(i);
    particles[i] = {p.x + STEP * dx,
                    p.y + STEP * dy,
                    p.z + STEP * dz,
                    shade * __saturatef(2.2f * heat - 0.3f),
                    shade * (0.25f + 0.6f * heat),
                    shade * (1 - 0.9f * heat)};
}

int main(int argc, char **argv)
{
    struct particle *particles;
    if (cudaMalloc(&particles, COUNT * sizeof *particles) != cudaSuccess)
        return puts("there is no GPU with room for the particles"), 1;

    // The view reads both straight from the particles, six floats apart.
    const int64_t strides[] = {6, 1};
    baton_view_shapes shapes = {};
    shapes.positions = {&particles->x, BATON_VIEW_FLOAT32, {COUNT, 3}, strides};
    shapes.colors = {&particles->red, BATON_VIEW_FLOAT32, {COUNT, 3}, strides};
    shapes.point_size = 1;

    baton_view_params params = {};
    params.flags = argc > 1 ? BATON_VIEW_HEADLESS : BATON_VIEW_HUD;
    cudaError_t cuda_error = cudaSuccess;
    baton_view *view;
    baton_view_result error = baton_view_open(&params, &view);
    for (int step = 0; !error && baton_view_is_open(view) && (argc == 1 || step < 600); step++) {
        double rho = 28; // Below about 24, the chaos dies away.
        if ((error = baton_view_slider(view, "rho", 10, 50, &rho)))
            break;
        move<<<COUNT / 256 + 1, 256>>>(particles, (float)rho, step == 0);
        if ((cuda_error = cudaGetLastError()))
            break;
        error = baton_view_geometry(view, &shapes, NULL, 0);
        // The view would draw without this call, but rendering holds the simulation to its pace.
        if (!error)
            error = baton_view_render(view, NULL);
    }
    if (!error && !cuda_error && argc > 1)
        error = baton_view_save(view, argv[1]);
    if (cuda_error || (cuda_error = cudaFree(particles)))
        puts(cudaGetErrorString(cuda_error));
    if (error)
        puts(baton_view_error_message());
    if (baton_view_close(&view))
        return puts(baton_view_error_message()), 1;
    return error || cuda_error ? 1 : 0;
}
