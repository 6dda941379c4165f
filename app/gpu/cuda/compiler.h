// Compiles a user's kernel with NVRTC. It needs no context, and no GPU.
#pragma once

#include "base/status.h"
#include "effects.h"

#define MAX_KINDS_OF_GPU 4

// Machine code, not PTX: a driver refuses the PTX of any toolkit newer than itself.
struct compiled_kernel {
    struct fatbin builds[MAX_KINDS_OF_GPU];
    int build_count;
    uint32_t aux_images;
    bool reads_previous;
};

#if BATON_WITH_CUDA
// Call this once, before compiler_compile.
enum status compiler_open(void);

// Any thread may call this. The compiler's errors and warnings become notices, and the first error
// is also the failure's message.
enum status compiler_compile(const char *file, const char *source, struct compiled_kernel *out);
void compiled_kernel_free(struct compiled_kernel *kernel);
#else
#define compiler_open() FAIL_NO_TOOLKIT()
#define compiler_compile(file, source, out) ((void)(out), compiler_open())
#define compiled_kernel_free(kernel) ((void)(kernel))
#endif
