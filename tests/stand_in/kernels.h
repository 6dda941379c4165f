#pragma once

#include "params.h"
#include "reference/host_arrays.h"
#include "stand_in/objects.h"
#include "stand_in/order.h"

struct launch {
    char kernel[32];
    union {
        union kernel_params effect;
        struct wave_params wave;
        struct take_images_params take_images;
        struct compose_params compose;
        struct flatten_params flatten;
        struct take_geometry_params take_geometry;
        struct {
            kernel_handle source, target;
        } ripple;
    } params;
};

struct launch launch_of(const char *kernel, void *const *arguments);

// `stream` is NULL in a Vulkan command buffer.
void launch_run(const struct launch *launch, struct agent *stream);

bool another_thread_has_managed_memory(void);

// Counts frames, and says whether this launch is the one that $STAND_IN_HANGS_IN_FRAME or
// $STAND_IN_FAULTS_IN_FRAME names.
bool launch_gets_stuck(const struct launch *launch);
bool kernel_has_faulted(void);
