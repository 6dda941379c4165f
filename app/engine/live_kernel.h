// The file that --kernel names: compiled at the start, and again whenever it is saved.
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "gpu/cuda/compiler.h"

#define KERNEL_ERROR_BYTES 1024

// Zeroed, there is none.
struct live_kernel {
    const char *file;
    char *source;                   // What was last compiled, or is being.
    double look_at;                 // When to read the file again, on clock_us().
    char error[KERNEL_ERROR_BYTES]; // Why that did not compile, or empty.

    // A plan may still use the one before the latest, so they take turns in these.
    struct compiled_kernel compiled[2];
    struct user_kernel good;

    // Compiling takes many frames' time, so a thread does it.
    pthread_t thread;
    bool is_compiling;
    atomic_bool has_compiled;
    char new_error[KERNEL_ERROR_BYTES];
};

// Fails if the file or the compiler is missing. If it only does not compile, `error` says why.
// Closing is due either way.
enum status live_kernel_open(struct live_kernel *live, const char *file);
void live_kernel_close(struct live_kernel *live);

// Call it often; it does not wait. Gives true when a compilation has ended: either `error` is set,
// or *out is the new kernel, which is kept if the caller makes it `good`.
bool live_kernel_poll(struct live_kernel *live, struct user_kernel *out);
