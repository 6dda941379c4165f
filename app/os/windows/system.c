#include "os/system.h"

#include <locale.h>
#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "os/windows/win32.h"

#include <bcrypt.h>
#include <timeapi.h>

#define STACK_BYTES ((size_t)8 << 20) // As on Linux. A program from MSVC gives its threads 1 MB.

// Sleep() would round up to the system's tick, which is about 16 ms.
void os_sleep(double microseconds)
{
    const LARGE_INTEGER from_now = {.QuadPart = -(LONGLONG)(10 * microseconds)};
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, CREATE_WAITABLE_TIMER_HIGH_RESOLUTION,
                                          TIMER_MODIFY_STATE | SYNCHRONIZE);
    if (!timer)
        return;
    if (SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE))
        WaitForSingleObject(timer, INFINITE);
    CloseHandle(timer);
}

void os_condition_create(pthread_cond_t *condition)
{
    pthread_cond_init(condition, NULL);
}

// The system's tick is shortened only for a wait so brief that the tick's length matters.
bool os_condition_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double microseconds)
{
    const long milliseconds = lrint(ceil(fmax(microseconds, 0) / 1e3));
    const struct timespec length = {milliseconds / 1000, milliseconds % 1000 * 1000000};
    const bool has_short_tick = milliseconds < 50 && timeBeginPeriod(1) == TIMERR_NOERROR;
    const int error = pthread_cond_timedwait_relative_np(condition, lock, &length);
    if (has_short_tick)
        timeEndPeriod(1);
    return error == 0;
}

bool os_start_guest_thread(pthread_t *thread, void *(*run)(void *argument), void *argument)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const int error = pthread_create(thread, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    return error == 0;
}

// It returns NULL if the thread was following the process's locale.
void *os_use_plain_locale(void)
{
    const bool had_own =
        _configthreadlocale(_ENABLE_PER_THREAD_LOCALE) == _ENABLE_PER_THREAD_LOCALE;
    char *previous = had_own ? _strdup(setlocale(LC_ALL, NULL)) : NULL;
    setlocale(LC_ALL, "C");
    return previous;
}

void os_restore_locale(void *previous)
{
    if (previous)
        setlocale(LC_ALL, previous);
    else
        _configthreadlocale(_DISABLE_PER_THREAD_LOCALE);
    free(previous);
}

void os_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    (void)before, (void)in_parent, (void)in_child;
}

// A DLL's own atexit runs only after Windows has killed the other threads. So `function` goes on
// the program's list, and the DLL that holds it is kept from being unloaded.
void os_at_exit(void (*function)(void))
{
    static const wchar_t within_this_module;
    HMODULE module = NULL;
    if (GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                           &within_this_module, &module))
        (void)_crt_atexit(function);
}

void *os_allocate_aligned(size_t alignment, size_t bytes)
{
    return _aligned_malloc(bytes, alignment);
}

void os_free_aligned(void *memory)
{
    _aligned_free(memory);
}

bool os_random_bytes(void *out, size_t count)
{
    errno = EIO;
    return BCRYPT_SUCCESS(
        BCryptGenRandom(NULL, out, (ULONG)count, BCRYPT_USE_SYSTEM_PREFERRED_RNG));
}

// A program that starts at wmain, as Python does, has no _environ until something calls getenv.
char **os_environment(void)
{
    static char *none[] = {NULL};
    const char *any = getenv("PATH");
    (void)any;
    return _environ ? _environ : none;
}

bool os_set_variable(const char *name, const char *value)
{
    return _putenv_s(name, value ? value : "") == 0;
}

static UINT shells_code_page;

static void restore_code_page(void)
{
    if (shells_code_page)
        SetConsoleOutputCP(shells_code_page);
}

// _exit would still call each DLL's own clean-up.
void os_exit_now(int status)
{
    restore_code_page();
    TerminateProcess(GetCurrentProcess(), (UINT)status);
    abort();
}

// With no console, these calls fail, and there is nothing to prepare.
void os_prepare_terminal(void)
{
    DWORD mode = 0;
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    if (GetConsoleMode(errors, &mode))
        SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    shells_code_page = GetConsoleOutputCP();
    if (shells_code_page && SetConsoleOutputCP(CP_UTF8))
        (void)atexit(restore_code_page);
}
