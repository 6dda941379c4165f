// How long a frame may take before the run gives up on it, rather than hang.
#pragma once

#include "core/status.h"

// A large frame on a software renderer is slow without being stuck.
static inline unsigned long long patience_ns(bool is_software)
{
    return (is_software ? 600 : 10) * 1000000000ULL;
}

static inline enum status fail_overdue(bool is_software)
{
    return FAIL(STATUS_FAILED, "the GPU did not finish a frame within %llu seconds",
                patience_ns(is_software) / 1000000000);
}
