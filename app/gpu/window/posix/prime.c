// A view's caller has threads that may be reading the environment, which setenv would free under
// them. So `environ` is pointed at a longer copy, in memory that is never freed.
#include "gpu/window/prime.h"

#include <stdlib.h>
#include <string.h>

#include "gpu/cuda/description.h"

#define OFFLOAD "__NV_PRIME_RENDER_OFFLOAD"
#define VENDOR "__GLX_VENDOR_LIBRARY_NAME"
#define MOST_VARIABLES 8192

extern char **environ;

static char *longer[MOST_VARIABLES];
static bool is_offloading;

void prime_begin_offload(void)
{
    if (getenv(OFFLOAD) || getenv(VENDOR) || getenv("DRI_PRIME") || !cuda_has_device())
        return;
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char *const added[] = {OFFLOAD "=1", VENDOR "=nvidia", NULL};
    if (count == 0 || count + COUNT_OF(added) > MOST_VARIABLES)
        return;
    is_offloading = true;
    memmove(longer, environ, count * sizeof *longer);
    memcpy(longer + count, added, sizeof added);
    environ = longer;
}

void prime_end_offload(void)
{
    // The two variables are last, so taking them out moves no other variable, and frees nothing.
    if (is_offloading) {
        unsetenv(VENDOR);
        unsetenv(OFFLOAD);
    }
    is_offloading = false;
}
