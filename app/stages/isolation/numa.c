#include "stages/isolation/numa.h"

#include <errno.h>
#include <string.h>

#include "os/numa.h"

enum status numa_bind_near(struct cuda_description *gpu)
{
    gpu->numa_node = os_has_numa() ? cuda_numa_node_of(gpu->device) : -1;
    if (gpu->numa_node < 0 && !gpu->is_numa_settled)
        notice("--numa does nothing here: this system gives the GPU no NUMA node");
    gpu->is_numa_settled = true;
    if (gpu->numa_node < 0)
        return STATUS_OK;

    // Pinning a page is what first touches it.
    if (!os_move_to_numa_node(gpu->numa_node))
        return FAIL(STATUS_UNAVAILABLE, "--numa cannot move to node %d: %s", gpu->numa_node,
                    strerror(errno));
    return STATUS_OK;
}
