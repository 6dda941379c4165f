// The file that --kernel names: compiled at the start, and again whenever it is saved.
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "gpu/cuda/compiler.h"

#define KERNEL_ERROR_BYTES 1024

// Zeroed, there is none.
struct live_kernel {
    const char *file;
    char *source;                   // The text last compiled, or being compiled now.
    double look_at;                 // When to read the file again, on clock_us().
    char error[KERNEL_ERROR_BYTES]; // Why `source` did not compile, or empty.

    // A plan may still use the kernel before the latest, so compilations alternate between two.
    struct compiled_kernel compiled[2];
    struct user_kernel good;

    // Compiling takes many frames' time, so a thread does it.
    pthread_t thread;
    bool is_compiling;
    atomic_bool has_compiled;
    char new_error[KERNEL_ERROR_BYTES];
};

// Fails if the file or the compiler is missing. A file that does not compile is no failure, and
// `error` says why. Call live_kernel_close even if opening fails.
enum status live_kernel_open(struct live_kernel *live, const char *file);
void live_kernel_close(struct live_kernel *live);

// Call it often; it does not wait. Gives true when a compilation has ended: either `error` is set,
// or *out is the new kernel, which is kept if the caller makes it `good`.
bool live_kernel_poll(struct live_kernel *live, struct user_kernel *out);
