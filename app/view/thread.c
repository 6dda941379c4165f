#include "view/thread.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"

// A frame with a pass crosses between the threads four times, and waking one from its sleep can
// take longer than the work. Each thread therefore spins for this long before it sleeps.
#define WATCH_US 200
#define LONGEST_SLEEP_US 1e6

struct request {
    enum status (*job)(void *argument);
    void *argument;
    bool is_done;
    enum status status;
    char failure[LINE_BYTES];
};

static struct {
    pthread_mutex_t life; // Held while the thread starts and stops.
    int holders;
    pthread_t thread;
    idle_callback tend;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_uint change_count;
    struct request *request;
    void (*callback)(void *argument); // While it is set, it is the turn of the request's caller.
    void *callback_argument;
    bool is_woken, is_stopping, is_exiting;
    bool is_resting; // The thread has seen that the process is exiting, and runs only jobs.
    bool is_parked;  // For good: the process began to exit during a callback, which may never end.
} shared = {.life = PTHREAD_MUTEX_INITIALIZER, .lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local bool is_in_callback;

// Call announce and await_change with the lock held.

static void announce(void)
{
    shared.change_count++;
    pthread_cond_broadcast(&shared.changed);
}

static void await_change(double watch_us, double most_us)
{
    const unsigned seen = shared.change_count;
    const double now = clock_us();
    const double until = now + fmin(most_us, LONGEST_SLEEP_US);
    pthread_mutex_unlock(&shared.lock);
    while (shared.change_count == seen && clock_us() < now + watch_us)
        sched_yield();
    pthread_mutex_lock(&shared.lock);
    if (shared.change_count == seen)
        os_condition_wait(&shared.changed, &shared.lock, until - clock_us());
}

static void carry_out(struct request *request)
{
    request->status = request->job(request->argument);
    if (failure_is_pending()) // Cleaning up can fail too, and has no status to return.
        request->status = first_failure(request->status, STATUS_FAILED);
    if (request->status != STATUS_OK)
        snprintf(request->failure, sizeof request->failure, "%s", failure_take());
}

// The program's locale might put decimal commas into the timings and the trace.
static void *serve(void *unused)
{
    void *locale = os_use_plain_locale();
    pthread_mutex_lock(&shared.lock);
    while (!shared.is_stopping) {
        struct request *request = shared.request;
        if (request) {
            pthread_mutex_unlock(&shared.lock);
            carry_out(request);
            pthread_mutex_lock(&shared.lock);
            request->is_done = true;
            shared.request = NULL;
            announce();
        }

        const bool is_exiting = shared.is_exiting;
        if (is_exiting && !shared.is_resting) {
            shared.is_resting = true;
            announce();
        }
        shared.is_woken = false;
        pthread_mutex_unlock(&shared.lock);
        const double idle_us = is_exiting ? INFINITY : shared.tend();
        pthread_mutex_lock(&shared.lock);
        if (!shared.request && !shared.is_woken && !shared.is_stopping &&
            is_exiting == shared.is_exiting)
            await_change(request ? WATCH_US : 0, idle_us);
    }
    pthread_mutex_unlock(&shared.lock);
    os_restore_locale(locale);
    return unused;
}

enum status thread_run(enum status (*job)(void *argument), void *argument)
{
    if (is_in_callback)
        return FAIL(STATUS_BAD_INPUT,
                    "a pass cannot make that call: its own frame is waiting for it");
    struct request request;
    request.job = job, request.argument = argument, request.is_done = false;

    pthread_mutex_lock(&shared.lock);
    while (shared.request && !shared.is_parked)
        await_change(0, INFINITY);
    if (shared.is_parked) {
        pthread_mutex_unlock(&shared.lock);
        return FAIL(STATUS_UNAVAILABLE, "the process is ending, and a pass has not returned");
    }
    shared.request = &request;
    announce();
    while (!request.is_done) {
        if (!shared.callback || shared.request != &request) {
            await_change(WATCH_US, INFINITY);
            continue;
        }
        pthread_mutex_unlock(&shared.lock);
        is_in_callback = true;
        shared.callback(shared.callback_argument);
        is_in_callback = false;
        pthread_mutex_lock(&shared.lock);
        shared.callback = NULL;
        announce();
    }
    pthread_mutex_unlock(&shared.lock);
    return request.status == STATUS_OK ? STATUS_OK : FAIL(request.status, "%s", request.failure);
}

void thread_call_back(void (*callback)(void *argument), void *argument)
{
    pthread_mutex_lock(&shared.lock);
    shared.callback = callback;
    shared.callback_argument = argument;
    announce();
    while (shared.callback || shared.is_parked)
        await_change(WATCH_US, INFINITY);
    pthread_mutex_unlock(&shared.lock);
}

static void raise_flag(bool *flag)
{
    pthread_mutex_lock(&shared.lock);
    *flag = true;
    announce();
    pthread_mutex_unlock(&shared.lock);
}

void thread_wake(void)
{
    raise_flag(&shared.is_woken);
}

// Starting and stopping ---------------------------------------------------------------------------

// With a view left open, the thread must not be in a driver while the driver is being unloaded.
static void pause_for_exit(void)
{
    pthread_mutex_lock(&shared.life);
    if (shared.holders > 0 && !pthread_equal(pthread_self(), shared.thread)) {
        raise_flag(&shared.is_exiting);
        pthread_mutex_lock(&shared.lock);
        while (!shared.is_resting && !shared.callback)
            await_change(0, INFINITY);
        shared.is_parked = shared.callback != NULL;
        announce();
        pthread_mutex_unlock(&shared.lock);
    }
    pthread_mutex_unlock(&shared.life);
}

static enum status start(idle_callback tend)
{
    os_condition_create(&shared.changed);
    shared.tend = tend;
    shared.is_stopping = false;
    return os_start_guest_thread(&shared.thread, serve, NULL)
               ? STATUS_OK
               : FAIL(STATUS_FAILED, "cannot start the view's thread");
}

enum status thread_retain(idle_callback tend)
{
    pthread_mutex_lock(&shared.life);
    const enum status status = shared.holders > 0 ? STATUS_OK : start(tend);
    shared.holders += status == STATUS_OK;
    pthread_mutex_unlock(&shared.life);
    return status;
}

void thread_release(void)
{
    pthread_mutex_lock(&shared.life);
    if (--shared.holders == 0) {
        raise_flag(&shared.is_stopping);
        pthread_join(shared.thread, NULL);
        pthread_cond_destroy(&shared.changed);
    }
    pthread_mutex_unlock(&shared.life);
}

void thread_pause_at_exit(void)
{
    os_at_exit(pause_for_exit);
}

void thread_forget(void)
{
    pthread_mutex_init(&shared.life, NULL);
    pthread_mutex_init(&shared.lock, NULL);
    shared.holders = 0;
    shared.request = NULL;
    shared.callback = NULL;
}
