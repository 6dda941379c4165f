#include "support/shell.h"

#include "os/windows/win32.h"

// Wine's GetProcessHandleCount always gives 0. A handle is a small multiple of 4.
int count_open_fds(void)
{
    int count = 0;
    for (intptr_t handle = 4; handle < 1 << 15; handle += 4)
        count += GetHandleInformation((HANDLE)handle, &(DWORD){0}) != 0;
    return count;
}
