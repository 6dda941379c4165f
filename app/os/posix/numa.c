#include "os/numa.h"

#include <numa.h>

bool os_has_numa(void)
{
    return numa_available() >= 0;
}

bool os_move_to_numa_node(int node)
{
    if (numa_run_on_node(node) != 0)
        return false;
    numa_set_preferred(node);
    return true;
}
