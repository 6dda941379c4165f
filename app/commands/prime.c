#include "commands/prime.h"

#include <stdlib.h>

#include "gpu/cuda/description.h"

#define OFFLOAD "__NV_PRIME_RENDER_OFFLOAD"
#define VENDOR "__GLX_VENDOR_LIBRARY_NAME"

bool prime_begin_offload(void)
{
    if (getenv(OFFLOAD) || getenv(VENDOR) || getenv("DRI_PRIME") || !cuda_has_device())
        return false;
    // If these fail, the gl path says which renderer it got.
    setenv(OFFLOAD, "1", 0);
    setenv(VENDOR, "nvidia", 0);
    return true;
}

void prime_end_offload(void)
{
    unsetenv(OFFLOAD);
    unsetenv(VENDOR);
}
