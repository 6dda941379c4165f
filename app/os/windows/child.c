#include "os/child.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "os/system.h"
#include "os/windows/win32.h"

#define VARIABLE "BATON_CHILD" // The handle of the section that holds the orders.
#define POLL_US 1e3
#define GRACE_US 1e6 // A child that is stuck in a driver may outlive even TerminateProcess.

struct orders {
    char shared[CHILD_SHARED_BYTES];
    intptr_t function; // As a distance from child_start, since the module may load elsewhere.
    HANDLE from_parent, to_parent;
};

static SECURITY_ATTRIBUTES inherited = {sizeof inherited, .bInheritHandle = TRUE};

// Windows kills a job's processes when its last handle closes, and only this process has one.
static bool end_with_parent(HANDLE process)
{
    static HANDLE job;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    };
    job = job ? job : CreateJobObjectW(NULL, NULL);
    return job &&
           SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits,
                                   sizeof limits) &&
           AssignProcessToJobObject(job, process);
}

// The child has a process group of its own, so it gets no Ctrl-C even before it sets its handler.
static bool run_again(struct child *child, HANDLE section)
{
    char number[32];
    struct wide_name program;
    STARTUPINFOW start = {sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    start.hStdOutput = start.hStdError = GetStdHandle(STD_ERROR_HANDLE);
    PROCESS_INFORMATION started = {0};
    wchar_t *command = _wcsdup(GetCommandLineW()); // CreateProcessW may write to it.
    snprintf(number, sizeof number, "%lld", (long long)(intptr_t)section);
    const bool has_started = win32_check(
        command && GetModuleFileNameW(NULL, program.text, PATH_BYTES) &&
        SetEnvironmentVariableA(VARIABLE, number) &&
        CreateProcessW(program.text, command, NULL, NULL, TRUE,
                       CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED, NULL, NULL, &start, &started) &&
        end_with_parent(started.hProcess) && ResumeThread(started.hThread) != (DWORD)-1);
    SetEnvironmentVariableA(VARIABLE, NULL);
    free(command);
    child->process = (intptr_t)started.hProcess;
    if (started.hThread)
        CloseHandle(started.hThread);
    return has_started;
}

static bool open_pipes(struct child *child, struct orders *orders)
{
    HANDLE from_child = NULL, to_child = NULL;
    const bool are_open = CreatePipe(&from_child, &orders->to_parent, &inherited, 0) &&
                          CreatePipe(&orders->from_parent, &to_child, &inherited, 0) &&
                          SetHandleInformation(from_child, HANDLE_FLAG_INHERIT, 0) &&
                          SetHandleInformation(to_child, HANDLE_FLAG_INHERIT, 0);
    child->from_other = (intptr_t)from_child;
    child->to_other = (intptr_t)to_child;
    return win32_check(are_open);
}

static void close_if_open(HANDLE handle)
{
    if (handle)
        CloseHandle(handle);
}

bool child_start(struct child *child, child_function function, const void *context,
                 const void *data, size_t bytes)
{
    (void)context;
    HANDLE section = CreateFileMappingW(INVALID_HANDLE_VALUE, &inherited, PAGE_READWRITE, 0,
                                        sizeof(struct orders), NULL);
    struct orders *orders = section ? MapViewOfFile(section, FILE_MAP_WRITE, 0, 0, 0) : NULL;
    *child = (struct child){.shared = orders};
    bool has_started = win32_check(orders);
    if (orders) {
        memcpy(orders->shared, data, bytes);
        orders->function = (intptr_t)function - (intptr_t)child_start;
        has_started = open_pipes(child, orders) && run_again(child, section);
        close_if_open(orders->from_parent);
        close_if_open(orders->to_parent);
    }
    close_if_open(section);
    return has_started;
}

// The parent gets console events too, and has results to write. When the console closes, Windows
// ends a process as soon as its handler returns, so this one never does.
static BOOL WINAPI leave_to_parent(DWORD event)
{
    if (event == CTRL_CLOSE_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

// The child ends without unloading its DLLs, since a driver may be in no state for that.
void child_take_over(const void *context)
{
    const char *section = getenv(VARIABLE);
    if (!section)
        return;
    struct orders *orders =
        MapViewOfFile((HANDLE)strtoll(section, NULL, 10), FILE_MAP_WRITE, 0, 0, 0);
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX); // No dialog may wait for a click.
    if (orders && SetConsoleCtrlHandler(leave_to_parent, TRUE)) {
        const struct child parent = {orders, 0, (intptr_t)orders->from_parent,
                                     (intptr_t)orders->to_parent};
        ((child_function)((intptr_t)child_start + orders->function))(&parent, context);
    }
    TerminateProcess(GetCurrentProcess(), !orders);
}

bool child_send(const struct child *other, const void *bytes, size_t size)
{
    return win32_check(WriteFile((HANDLE)other->to_other, bytes, (DWORD)size, &(DWORD){0}, NULL));
}

// A read from an anonymous pipe cannot time out, so poll until there is something to read.
ptrdiff_t child_receive(const struct child *other, void *out, size_t room, double microseconds)
{
    HANDLE pipe = (HANDLE)other->from_other;
    const ULONGLONG began = GetTickCount64();
    DWORD count = 0;
    while (!isinf(microseconds) && PeekNamedPipe(pipe, NULL, 0, NULL, &count, NULL) && count == 0) {
        if ((double)(GetTickCount64() - began) * 1e3 >= microseconds) {
            errno = ETIMEDOUT;
            return -1;
        }
        os_sleep(POLL_US);
    }
    if (win32_check(ReadFile(pipe, out, (DWORD)room, &count, NULL)))
        return count;
    return errno == EPIPE ? 0 : -1;
}

bool child_await_end(struct child *child, double microseconds, char *how, size_t room)
{
    HANDLE process = (HANDLE)child->process;
    DWORD status = 0;
    if (WaitForSingleObject(process, (DWORD)(fmax(microseconds, 0) / 1e3)) != WAIT_OBJECT_0 ||
        !GetExitCodeProcess(process, &status))
        return false;
    snprintf(how, room, "exited with 0x%lx before it answered", status);
    return true;
}

void child_close(struct child *child)
{
    if (child->process && TerminateProcess((HANDLE)child->process, 1))
        child_await_end(child, GRACE_US, NULL, 0);
    close_if_open((HANDLE)child->process);
    close_if_open((HANDLE)child->from_other);
    close_if_open((HANDLE)child->to_other);
    if (child->shared)
        UnmapViewOfFile(child->shared);
    *child = (struct child){0};
}
