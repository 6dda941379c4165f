#include "commands/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define GRACE_SECONDS 3
#define RESCUE_SECONDS 5

static volatile sig_atomic_t caught;
static volatile sig_atomic_t caught_at;
static volatile sig_atomic_t deadline_status;
static void (*_Atomic rescue)(void *context);
static void *rescue_context;

static void die_of(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
}

// Saving is not safe in a signal handler, and may wait for a lock for ever. There is nothing to
// lose by trying, within a deadline. A second thread that ends meanwhile waits for the first.
static void try_rescue(int status)
{
    static atomic_flag has_begun = ATOMIC_FLAG_INIT;
    void (*const save)(void *) = rescue;
    if (!save)
        return;
    while (atomic_flag_test_and_set(&has_begun))
        pause();
    interrupt_set_deadline(RESCUE_SECONDS, status);
    save(rescue_context);
}

static void on_fatal_signal(int number)
{
    try_rescue(128 + number);
    die_of(number);
}

// A prompt repeat is no reason to lose the frame: timeout(1), for one, sends its signal twice.
static void on_request_to_end(int number)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!caught) {
        caught_at = (sig_atomic_t)now.tv_sec;
        caught = number;
    } else if (now.tv_sec - caught_at > GRACE_SECONDS && number != SIGPIPE) {
        on_fatal_signal(number);
    }
}

static void on_exit_call(void)
{
    if (rescue) {
        try_rescue(STATUS_FAILED);
        _exit(STATUS_FAILED);
    }
}

// One that nohup ignores, or that a profiler or a sanitizer handles, is left to them.
static void catch_signal(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    struct sigaction inherited;
    sigfillset(&action.sa_mask);
    sigdelset(&action.sa_mask, SIGALRM); // For the deadline.
    if (sigaction(number, NULL, &inherited) == 0 && inherited.sa_handler == SIG_DFL)
        sigaction(number, &action, NULL);
}

void interrupt_listen(void (*save)(void *context), void *context)
{
    static const int requests[] = {SIGINT,  SIGTERM,   SIGHUP,  SIGPIPE, SIGUSR1, SIGUSR2,  SIGALRM,
                                   SIGXCPU, SIGVTALRM, SIGPROF, SIGPOLL, SIGPWR,  SIGSTKFLT};
    static const int fatal[] = {SIGQUIT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGSYS, SIGTRAP};
    rescue_context = context;
    rescue = save;
    atexit(on_exit_call);
    signal(SIGPIPE, SIG_DFL); // Ignored, it would leave a run with no reader going on.
    signal(SIGXFSZ, SIG_IGN); // A file that outgrows its limit is then a write that fails.
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        catch_signal(requests[i], on_request_to_end);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        catch_signal(number, on_request_to_end);
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        catch_signal(fatal[i], on_fatal_signal);
}

void interrupt_forget_rescue(void)
{
    rescue = NULL;
}

bool interrupt_has_come(void)
{
    return caught != 0;
}

static void on_deadline(int number)
{
    (void)number;
    _exit(deadline_status);
}

void interrupt_set_deadline(unsigned seconds, int status)
{
    deadline_status = status;
    signal(SIGALRM, on_deadline);
    alarm(seconds);
}

void interrupt_pass_on(void)
{
    if (caught)
        die_of(caught);
}
