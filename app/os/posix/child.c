#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for MAP_ANONYMOUS.
#include "os/child.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/system.h"

#define POLL_US 1e3
#define GRACE_US 1e6 // A child that is stuck in a driver may outlive even SIGKILL.

static _Noreturn void run(const struct child *parent, child_function function, const void *context)
{
    signal(SIGINT, SIG_IGN); // These reach both processes, and the parent has results to write.
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || setrlimit(RLIMIT_CORE, &(struct rlimit){0}) != 0)
        _exit(1);
    if (dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        close(STDOUT_FILENO);
    function(parent, context);
    _exit(0);
}

bool child_start(struct child *child, child_function function, const void *context,
                 const void *data, size_t bytes)
{
    int ends[2];
    *child = (struct child){.from_other = -1};
    void *shared =
        mmap(NULL, CHILD_SHARED_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return false;
    child->shared = memcpy(shared, data, bytes);
    // If SIGCHLD was inherited as ignored, waitpid would not tell how the child ended.
    if (signal(SIGCHLD, SIG_DFL) == SIG_ERR || socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return false;
    child->from_other = child->to_other = ends[0];
    child->process = fork();
    if (child->process == 0) {
        close(ends[0]);
        run(&(struct child){shared, 0, ends[1], ends[1]}, function, context);
    }
    close(ends[1]);
    return child->process > 0;
}

void child_take_over(const void *context)
{
    (void)context;
}

bool child_send(const struct child *other, const void *bytes, size_t size)
{
    return send((int)other->to_other, bytes, size, MSG_NOSIGNAL) == (ssize_t)size;
}

ptrdiff_t child_receive(const struct child *other, void *out, size_t room, double microseconds)
{
    const int milliseconds = isinf(microseconds) ? -1 : (int)ceil(fmax(microseconds, 0) / 1e3);
    int count = 0;
    do
        count = poll(&(struct pollfd){(int)other->from_other, .events = POLLIN}, 1, milliseconds);
    while (count < 0 && errno == EINTR);
    if (count == 0)
        errno = ETIMEDOUT;
    return count > 0 ? read((int)other->from_other, out, room) : -1;
}

bool child_await_end(struct child *child, double microseconds, char *how, size_t room)
{
    int state = 0;
    for (long polls = 0; waitpid((pid_t)child->process, &state, WNOHANG) == 0; polls++) {
        if ((double)polls * POLL_US >= microseconds)
            return false;
        os_sleep(POLL_US);
    }
    child->process = 0;
    if (WIFSIGNALED(state))
        snprintf(how, room, "killed by signal %d (%s)", WTERMSIG(state),
                 strsignal(WTERMSIG(state)));
    else
        snprintf(how, room, "exited with %d before it answered", WEXITSTATUS(state));
    return true;
}

void child_close(struct child *child)
{
    if (!child->shared)
        return;
    if (child->process > 0 && kill((pid_t)child->process, SIGKILL) == 0)
        child_await_end(child, GRACE_US, NULL, 0);
    if (child->from_other >= 0)
        close((int)child->from_other);
    munmap(child->shared, CHILD_SHARED_BYTES);
    *child = (struct child){0};
}
