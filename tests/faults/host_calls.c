// Takes the place of the C library's calls that can run out of something (ld --wrap), in the
// program's own code.
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <jansson.h>

#include "faults/points.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
#define WRAP(type, name, ...)        \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

static void *no_memory(void)
{
    errno = ENOMEM;
    return NULL;
}

WRAP(void *, malloc, size_t bytes)
{
    return should_fail("malloc") ? no_memory() : __real_malloc(bytes);
}

WRAP(void *, calloc, size_t count, size_t bytes)
{
    return should_fail("calloc") ? no_memory() : __real_calloc(count, bytes);
}

WRAP(void *, realloc, void *old, size_t bytes)
{
    return should_fail("realloc") ? no_memory() : __real_realloc(old, bytes);
}

WRAP(void *, aligned_alloc, size_t alignment, size_t bytes)
{
    return should_fail("aligned_alloc") ? no_memory() : __real_aligned_alloc(alignment, bytes);
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
     void *argument)
{
    return should_fail("pthread_create") ? EAGAIN
                                         : __real_pthread_create(thread, attributes, run, argument);
}

WRAP(int, fcntl, int fd, int command, ...)
{
    va_list rest;
    va_start(rest, command);
    const int argument = command == F_GETFL || command == F_GETFD ? 0 : va_arg(rest, int);
    va_end(rest);
    if (command != F_DUPFD_CLOEXEC || !should_fail("fcntl"))
        return __real_fcntl(fd, command, argument);
    errno = EMFILE;
    return -1;
}

WRAP(int, close, int fd)
{
    if (__real_close(fd) == 0)
        return 0;
    fprintf(stderr, "fault: fd %d is closed twice\n", fd);
    abort();
}

// A failed run's teardown has a deadline, which must not cut the slow leak check short.
WRAP(unsigned, alarm, unsigned seconds)
{
    return __real_alarm(30 * seconds);
}

__attribute__((constructor)) static void take_over_jansson(void)
{
    json_set_alloc_funcs(__wrap_malloc, free);
}
// NOLINTEND(bugprone-reserved-identifier)
