// A kernel of known length, under the names of the only one that --plain runs. With no split it
// ends at once.
#include "../../kernels/params.h"

__device__ static unsigned long long now_ns()
{
    unsigned long long time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
}

// The count of turns only makes sure that it ends.
__device__ static void spin(const develop_params &p)
{
    if (p.split == 0 || blockIdx.x + blockIdx.y + threadIdx.x + threadIdx.y > 0)
        return;
    const unsigned long long until = now_ns() + 2000000;
    for (int turn = 0; turn < 10000000 && now_ns() < until; turn++) {
    }
}

extern "C" __global__ void develop(const develop_params p)
{
    spin(p);
}

extern "C" __global__ void develop_on_surfaces(const develop_params p)
{
    spin(p);
}
