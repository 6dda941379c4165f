#include "stages/isolation/numa.h"

#include <errno.h>
#include <numa.h>
#include <string.h>

enum status numa_bind_near(struct cuda_description *gpu)
{
    gpu->numa_node = numa_available() >= 0 ? cuda_numa_node_of(gpu->device) : -1;
    if (gpu->numa_node < 0 && !gpu->is_numa_settled)
        notice("--numa does nothing here: this system gives the GPU no NUMA node");
    gpu->is_numa_settled = true;
    if (gpu->numa_node < 0)
        return STATUS_OK;

    if (numa_run_on_node(gpu->numa_node) != 0)
        return FAIL(STATUS_UNAVAILABLE, "--numa cannot move to node %d: %s", gpu->numa_node,
                    strerror(errno));
    // Pinning a page is what first touches it, so it comes from the thread's preferred node.
    numa_set_preferred(gpu->numa_node);
    return STATUS_OK;
}
