#include "stages/isolation/paced.h"

#include <errno.h>

#include "base/clock.h"

#define MARGIN_US 50 // For a wave that takes a little longer than it was measured to.

enum status gap_create(struct gap *gap)
{
    gap->ends_at = 0;
    return sem_init(&gap->has_changed, 0, 0) == 0 ? STATUS_OK
                                                  : FAIL(STATUS_FAILED, "sem_init failed");
}

void gap_destroy(struct gap *gap)
{
    sem_destroy(&gap->has_changed);
}

void gap_open_until(struct gap *gap, double ends_at)
{
    gap->ends_at = ends_at;
    sem_post(&gap->has_changed);
}

void gap_await_change(struct gap *gap)
{
    while (sem_wait(&gap->has_changed) != 0 && errno == EINTR)
        continue;
}

bool gap_has_room(const struct gap *gap, double microseconds)
{
    return clock_us() + microseconds + MARGIN_US <= gap->ends_at;
}
