#include "os/system.h"

#include <locale.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>

extern char **environ;

static struct timespec timespec_of(double microseconds)
{
    return (struct timespec){(time_t)(microseconds / 1e6), (long)(fmod(microseconds, 1e6) * 1e3)};
}

void os_sleep(double microseconds)
{
    const struct timespec length = timespec_of(microseconds);
    nanosleep(&length, NULL);
}

void os_condition_create(pthread_cond_t *condition)
{
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &monotonic);
    pthread_condattr_destroy(&monotonic);
}

bool os_condition_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double microseconds)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const struct timespec then =
        timespec_of((double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3 + fmax(microseconds, 0));
    return pthread_cond_timedwait(condition, lock, &then) == 0;
}

// A crash whose signal is blocked would bypass the program's handlers.
bool os_start_guest_thread(pthread_t *thread, void *(*run)(void *argument), void *argument)
{
    sigset_t all, own;
    sigfillset(&all);
    sigdelset(&all, SIGSEGV);
    sigdelset(&all, SIGBUS);
    sigdelset(&all, SIGFPE);
    sigdelset(&all, SIGILL);
    pthread_sigmask(SIG_SETMASK, &all, &own);
    const int error = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &own, NULL);
    return error == 0;
}

// The C library has this locale built in, so making it takes no memory and cannot fail.
void *os_use_plain_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

void os_restore_locale(void *previous)
{
    freelocale(uselocale(previous));
}

void os_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    pthread_atfork(before, in_parent, in_child);
}

void os_at_exit(void (*function)(void))
{
    (void)atexit(function);
}

void os_exit_now(int status)
{
    _Exit(status);
}

void *os_allocate_aligned(size_t alignment, size_t bytes)
{
    return aligned_alloc(alignment, bytes);
}

void os_free_aligned(void *memory)
{
    free(memory);
}

bool os_random_bytes(void *out, size_t count)
{
    return getentropy(out, count) == 0;
}

char **os_environment(void)
{
    return environ;
}

bool os_set_variable(const char *name, const char *value)
{
    return (value ? setenv(name, value, 1) : unsetenv(name)) == 0;
}

void os_prepare_terminal(void)
{
}
