#include "commands/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#define GRACE_SECONDS 3

// A handler can run on any thread.
static atomic_int caught, caught_at, deadline_status;

static void die_of(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
}

// A prompt repeat is no reason to lose the frame: timeout(1), for one, sends its signal twice.
static void on_request_to_end(int number)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!caught) {
        caught_at = (int)now.tv_sec;
        caught = number;
    } else if (now.tv_sec - caught_at > GRACE_SECONDS && number != SIGPIPE) {
        die_of(number);
    }
}

// A signal that nohup ignores, or that a profiler or a sanitizer handles, is left to them.
static void catch_signal(int number)
{
    struct sigaction action = {.sa_handler = on_request_to_end, .sa_flags = SA_RESTART};
    struct sigaction inherited;
    sigfillset(&action.sa_mask);
    if (sigaction(number, NULL, &inherited) == 0 && inherited.sa_handler == SIG_DFL)
        sigaction(number, &action, NULL);
}

void interrupt_listen(void)
{
    static const int requests[] = {SIGINT,  SIGTERM,   SIGHUP,  SIGPIPE, SIGUSR1, SIGUSR2,  SIGALRM,
                                   SIGXCPU, SIGVTALRM, SIGPROF, SIGPOLL, SIGPWR,  SIGSTKFLT};
    signal(SIGPIPE, SIG_DFL); // If it were ignored, a run whose reader had left would go on.
    signal(SIGXFSZ, SIG_IGN); // A file that outgrows its limit is then a write that fails.
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        catch_signal(requests[i]);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        catch_signal(number);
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
