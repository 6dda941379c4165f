#include "base/watchdog.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/clock.h"

#define DEFAULT_PATIENCE_SECONDS 4
#define TICKS_PER_SECOND 10

static struct {
    pthread_mutex_t lock;
    uint32_t nesting; // A bit for each call that the engine's thread is in, the innermost lowest.
    uint32_t ticks;   // Since that thread last entered or left a call.
    bool is_running;

    pthread_t thread;
    pthread_cond_t stopped;
    double patience_seconds;
    void (*give_up)(void *context);
    void *context;
} watchdog = {.lock = PTHREAD_MUTEX_INITIALIZER};

static enum status (*fault_probe)(void *context);
static void *fault_probe_context;

static void set_nesting(uint32_t nesting)
{
    pthread_mutex_lock(&watchdog.lock);
    watchdog.nesting = nesting;
    watchdog.ticks = 0;
    pthread_mutex_unlock(&watchdog.lock);
}

void watchdog_enter(bool is_watched)
{
    set_nesting(watchdog.nesting << 1 | is_watched);
}

enum status watchdog_leave(enum status status)
{
    set_nesting(watchdog.nesting >> 1);
    return status;
}

static void await_tick(void)
{
    const double due_at = clock_us() + 1e6 / TICKS_PER_SECOND;
    while (watchdog.is_running &&
           os_condition_wait(&watchdog.stopped, &watchdog.lock, due_at - clock_us()))
        continue;
}

// Counts ticks and not time, so that a process that was stopped is not taken for a stuck one. The
// lock is held while give_up runs, which keeps the engine's thread where it is.
static void *watch(void *unused)
{
    pthread_mutex_lock(&watchdog.lock);
    for (; watchdog.is_running; await_tick()) {
        if (watchdog.nesting & 1 &&
            watchdog.ticks++ >= watchdog.patience_seconds * TICKS_PER_SECOND) {
            failure_record("the GPU or the display has held up the run for %g s: a kernel may have "
                           "faulted, or may never end (BATON_PATIENCE sets the limit)",
                           watchdog.patience_seconds);
            watchdog.give_up(watchdog.context);
        }
    }
    pthread_mutex_unlock(&watchdog.lock);
    return unused;
}

static enum status read_patience(double *out)
{
    const char *text = getenv("BATON_PATIENCE");
    char *end = NULL;
    *out = text && *text ? strtod(text, &end) : DEFAULT_PATIENCE_SECONDS;
    if ((end && *end) || !(*out >= 0))
        return FAIL(STATUS_BAD_INPUT,
                    "BATON_PATIENCE is \"%s\": it takes seconds, or 0 to wait for ever", text);
    return STATUS_OK;
}

enum status watchdog_start(void (*give_up)(void *context), void *context)
{
    TRY(read_patience(&watchdog.patience_seconds));
    if (watchdog.patience_seconds == 0)
        return STATUS_OK;
    watchdog.give_up = give_up;
    watchdog.context = context;

    os_condition_create(&watchdog.stopped);
    watchdog.is_running = true;
    if (pthread_create(&watchdog.thread, NULL, watch, NULL) == 0)
        return STATUS_OK;
    watchdog.is_running = false;
    return FAIL(STATUS_FAILED, "cannot start the watchdog's thread");
}

void watchdog_stop(void)
{
    if (!watchdog.is_running)
        return;
    pthread_mutex_lock(&watchdog.lock);
    watchdog.is_running = false;
    pthread_cond_signal(&watchdog.stopped);
    pthread_mutex_unlock(&watchdog.lock);
    pthread_join(watchdog.thread, NULL);
    pthread_cond_destroy(&watchdog.stopped);
}

void watchdog_set_probe(enum status (*probe)(void *context), void *context)
{
    fault_probe = probe;
    fault_probe_context = context;
}

enum status watchdog_probe(void)
{
    return fault_probe ? fault_probe(fault_probe_context) : STATUS_OK;
}
