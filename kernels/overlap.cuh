// Programmatic dependent launch. From Hopper on, a stream may start a kernel while the one before
// it is finishing, so that a launch's microseconds of set-up are hidden. The price is that a
// kernel which may start early must call take_turn before it touches memory. A plan's first kernel
// and a user's never start early.
//
// Where launches do not overlap (older chips, or a Vulkan command buffer), these calls do nothing.
#pragma once

__device__ inline void wait_for_previous_launch()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

__device__ inline void let_next_launch_start()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

// The wait comes first, so that the next kernel, once started, has only this one left to wait for.
__device__ inline void take_turn()
{
    wait_for_previous_launch();
    let_next_launch_start();
}
