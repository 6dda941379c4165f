// An OpenGL 4.5 context with no window or display, through EGL's device platform.
#pragma once

#include "gpu/gl/context.h"

struct egl {
    void *display, *context;
    bool is_counted;
};

struct egl_params {
    const char *uuid; // The GPU that it must be on. NULL takes CUDA's first, or failing that any.
    cuda_index_function cuda_index; // May be NULL.
    bool debug;
};

// Makes the context current.
enum status egl_open(struct egl *egl, const struct egl_params *params);
enum status egl_make_current(const struct egl *egl, bool is_current);
void egl_close(struct egl *egl);

// Calls `visit` with a context current on each device that gives one. Fails if none does.
enum status egl_visit_devices(void (*visit)(void *argument), void *argument);
