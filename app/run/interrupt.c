#include "run/interrupt.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

#define GRACE_SECONDS 3

static volatile sig_atomic_t caught;
static volatile sig_atomic_t caught_at;
static volatile sig_atomic_t deadline_status;

static void die_of(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

// A prompt repeat is no reason to lose the run: timeout(1), for one, sends its signal twice.
static void on_signal(int number)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!caught) {
        caught_at = (sig_atomic_t)now.tv_sec;
        caught = number;
    } else if (now.tv_sec - caught_at > GRACE_SECONDS) {
        die_of(number);
    }
}

void interrupt_listen(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction inherited;
        if (sigaction(signals[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); // A file that outgrows its limit is then a write that fails.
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

void interrupt_set_deadline(unsigned seconds, enum status status)
{
    deadline_status = (sig_atomic_t)status;
    signal(SIGALRM, on_deadline);
    alarm(seconds);
}

void interrupt_pass_on(void)
{
    if (caught)
        die_of(caught);
}
