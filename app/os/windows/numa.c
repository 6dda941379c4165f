#include "os/numa.h"

#include "os/windows/win32.h"

bool os_has_numa(void)
{
    return true;
}

// Windows takes a thread's new pages from the node that it runs on.
bool os_move_to_numa_node(int node)
{
    GROUP_AFFINITY processors = {0};
    return win32_check(GetNumaNodeProcessorMaskEx((USHORT)node, &processors) &&
                       SetThreadGroupAffinity(GetCurrentThread(), &processors, NULL));
}
