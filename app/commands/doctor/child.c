#include "commands/doctor/child.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/text.h"
#include "commands/process.h"

struct child {
    pid_t id;
    int pipe;
    double deadline; // On clock_us().
};

json_t *with_status(json_t *answer, const char *status, const char *error)
{
    json_put(&answer, "status", json_text(status));
    json_put(&answer, "error", json_text(error));
    return answer;
}

// In the child ------------------------------------------------------------------------------------

// It leaves no process, core dump or shader cache behind, and no driver's chatter in the results.
static enum status leave_no_trace(void)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || setrlimit(RLIMIT_CORE, &(struct rlimit){0}) != 0 ||
        setenv("CUDA_CACHE_DISABLE", "1", 1) != 0 ||
        setenv("__GL_SHADER_DISK_CACHE", "0", 1) != 0 ||
        setenv("MESA_SHADER_CACHE_DISABLE", "true", 1) != 0)
        return FAIL(STATUS_FAILED, "cannot set up a process: %s", strerror(errno));
    if (dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        close(STDOUT_FILENO);
    return STATUS_OK;
}

static _Noreturn void do_job(child_job job, const void *argument, json_t *answer, int pipe)
{
    enum status status = leave_no_trace();
    if (status == STATUS_OK)
        status = job(argument, &answer);
    answer = status == STATUS_OK ? with_status(answer, "ok", NULL)
                                 : with_status(answer, "failed", failure_take());
    _exit(json_dumpfd(answer, pipe, JSON_COMPACT) == 0 ? STATUS_OK : STATUS_FAILED);
}

// In the doctor -----------------------------------------------------------------------------------

static size_t read_in_time(void *buffer, size_t room, void *argument)
{
    const struct child *child = argument;
    const int milliseconds = (int)ceil(fmax(child->deadline - clock_us(), 0) / 1e3);
    if (poll(&(struct pollfd){.fd = child->pipe, .events = POLLIN}, 1, milliseconds) <= 0)
        return (size_t)-1;
    return (size_t)read(child->pipe, buffer, room);
}

static json_t *await_answer(struct child *child, unsigned seconds, json_t *blank)
{
    // Not to the pipe's end: a helper that the driver started may hold it open.
    json_t *answer = json_load_callback(read_in_time, child, JSON_DISABLE_EOF_CHECK, NULL);
    int state = 0;
    const bool has_ended = process_ends_by(child->id, child->deadline, &state);
    if (!has_ended && kill(child->id, SIGKILL) == 0)
        process_ends_by(child->id, clock_us() + PROCESS_GRACE_US, &state);
    if (answer) {
        json_decref(blank);
        return answer;
    }

    if (!has_ended)
        return with_status(blank, "hung", phrase("no answer within %u s", seconds).text);
    const struct phrase error =
        WIFSIGNALED(state)
            ? phrase("killed by signal %d (%s)", WTERMSIG(state), strsignal(WTERMSIG(state)))
            : phrase("exited with %d before it answered", WEXITSTATUS(state));
    return with_status(blank, "crashed", error.text);
}

static json_t *fail_to_start(json_t *blank)
{
    failure_record("cannot start a process: %s", strerror(errno));
    json_decref(blank);
    return NULL;
}

json_t *child_ask(child_job job, const void *argument, unsigned seconds, json_t *blank)
{
    int ends[2];
    // If it was inherited as ignored, waitpid would not tell how the child ended.
    if (signal(SIGCHLD, SIG_DFL) == SIG_ERR || pipe(ends) != 0)
        return fail_to_start(blank);
    struct child child = {.id = fork(), .pipe = ends[0], .deadline = clock_us() + seconds * 1e6};
    if (child.id == 0)
        do_job(job, argument, blank, ends[1]);
    close(ends[1]);
    json_t *answer = child.id > 0 ? await_answer(&child, seconds, blank) : fail_to_start(blank);
    close(ends[0]);
    return answer;
}
