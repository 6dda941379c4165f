// An OpenGL 4.5 context with nothing on the screen: through EGL's device platform, or on Windows,
// where the system chooses the GPU, through a hidden window.
#pragma once

#include "gpu/gl/context.h"

struct headless_gl {
    void *display, *context;
    bool is_counted;       // Whether EGL counts the references to `display`.
    void *window, *thread; // On Windows.
};

struct headless_gl_params {
    const char *uuid; // The GPU that it must be on. NULL takes CUDA's first, or failing that any.
    cuda_index_function cuda_index; // May be NULL.
    bool debug;
};

// Makes the context current.
enum status headless_gl_open(struct headless_gl *headless, const struct headless_gl_params *params);
enum status headless_gl_make_current(const struct headless_gl *headless, bool is_current);
void headless_gl_close(struct headless_gl *headless);

// Calls `visit` with a context current on each device that gives one. Fails if none does.
enum status headless_gl_visit_devices(void (*visit)(void *argument), void *argument);
