#include "faults/points.h"

#include <execinfo.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_DEPTH 64
#define MAX_POINTS 8192

// The linker marks where the program's own code is.
extern const char __executable_start, etext; // NOLINT(bugprone-reserved-identifier)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t reached[MAX_POINTS];
static size_t reached_count;

struct point {
    uint64_t number;
    uintptr_t callers[MAX_DEPTH];
    int depth;
};

static uint64_t mix(uint64_t hash, uint64_t value)
{
    return (hash ^ value) * 0x100000001b3; // FNV's prime.
}

static struct point point_here(const char *call)
{
    void *stack[MAX_DEPTH];
    struct point point = {0};
    for (const char *letter = call; *letter; letter++)
        point.number = mix(point.number, (uint64_t)*letter);
    for (int i = 0, depth = backtrace(stack, MAX_DEPTH); i < depth; i++) {
        const uintptr_t offset = (uintptr_t)stack[i] - (uintptr_t)&__executable_start;
        if (offset < (uintptr_t)&etext - (uintptr_t)&__executable_start) {
            point.callers[point.depth++] = offset;
            point.number = mix(point.number, offset);
        }
    }
    return point;
}

static bool is_new(uint64_t number)
{
    for (size_t i = 0; i < reached_count; i++) {
        if (reached[i] == number)
            return false;
    }
    if (reached_count == MAX_POINTS)
        abort();
    reached[reached_count++] = number;
    return true;
}

static void list(const char *file, const char *call, const struct point *point)
{
    FILE *stream = fopen(file, "a");
    if (!stream)
        abort();
    fprintf(stream, "%" PRIu64 " %s", point->number, call);
    for (int i = 0; i < point->depth; i++)
        fprintf(stream, " %" PRIuPTR, point->callers[i]);
    fputc('\n', stream);
    fclose(stream);
}

bool should_fail(const char *call)
{
    const char *file = getenv("FAULT_POINTS");
    const char *chosen = getenv("FAULT_AT");
    if (!file && !chosen)
        return false;

    const struct point point = point_here(call);
    pthread_mutex_lock(&lock);
    const bool is_first_time = is_new(point.number);
    if (is_first_time && file)
        list(file, call, &point);
    pthread_mutex_unlock(&lock);

    const bool fails = is_first_time && chosen && strtoull(chosen, NULL, 10) == point.number;
    if (fails)
        fputs("fault: injected\n", stderr);
    return fails;
}
