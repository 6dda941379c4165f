#include "commands/interrupt.h"

#include <stdatomic.h>

#include "os/system.h"
#include "os/windows/win32.h"

#define GRACE_MS 3000

static atomic_ullong caught_at;
static atomic_int deadline_status;

// Windows runs this handler on a thread of its own. When the console closes, the process ends as
// soon as the handler returns, so it waits, and the program has the few seconds that Windows
// allows.
static BOOL WINAPI on_request_to_end(DWORD event)
{
    const ULONGLONG now = GetTickCount64();
    if (!caught_at)
        caught_at = now;
    if (event == CTRL_CLOSE_EVENT)
        Sleep(INFINITE);
    return now <= caught_at + GRACE_MS;
}

void interrupt_listen(void)
{
    if (!SetConsoleCtrlHandler(on_request_to_end, TRUE))
        notice("Ctrl-C will end the program without saving: Windows error %lu", GetLastError());
}

bool interrupt_has_come(void)
{
    return caught_at != 0;
}

static void CALLBACK on_deadline(void *argument, BOOLEAN has_fired)
{
    (void)argument, (void)has_fired;
    os_exit_now(deadline_status);
}

void interrupt_set_deadline(unsigned seconds, int status)
{
    HANDLE timer = NULL;
    deadline_status = status;
    if (!CreateTimerQueueTimer(&timer, NULL, on_deadline, NULL, seconds * 1000, 0,
                               WT_EXECUTEONLYONCE))
        notice("cannot set a time limit for ending: Windows error %lu", GetLastError());
}

void interrupt_pass_on(void)
{
    if (caught_at)
        os_exit_now((int)STATUS_CONTROL_C_EXIT);
}
