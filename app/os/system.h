// Threads and the process, where POSIX and Windows differ. On Windows, pthreads are winpthreads.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

// The sleep may end early.
void os_sleep(double microseconds);

// os_condition_wait gives false once its time is up. Setting the date does not change that time.
void os_condition_create(pthread_cond_t *condition);
bool os_condition_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double microseconds);

// A thread for use inside someone else's program. It takes no signals but those of its own crashes,
// and its stack does not depend on how that program was linked.
bool os_start_guest_thread(pthread_t *thread, void *(*run)(void *argument), void *argument);

// Gives this thread alone the "C" locale, with decimal points. Always pass the result, even NULL,
// to os_restore_locale.
void *os_use_plain_locale(void);
void os_restore_locale(void *previous);

// Any of the three may be NULL. Windows has no fork.
void os_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

// The function runs at exit, while other threads are still alive.
void os_at_exit(void (*function)(void));

// Runs no one's clean-up, not even that of a driver in which another thread is stuck.
_Noreturn void os_exit_now(int status);

void *os_allocate_aligned(size_t alignment, size_t bytes);
void os_free_aligned(void *memory);

// The bytes are random enough for a secret.
bool os_random_bytes(void *out, size_t count);

// A list of NAME=VALUE strings, which ends with NULL.
char **os_environment(void);
// A NULL `value` removes the variable. Only for a process that has one thread.
bool os_set_variable(const char *name, const char *value);

// For a program's start: has the terminal take UTF-8 and escape sequences until it exits.
void os_prepare_terminal(void);
