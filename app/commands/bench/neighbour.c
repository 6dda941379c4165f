#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for MAP_ANONYMOUS.
#include "commands/bench/neighbour.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include "commands/process.h"

#define STOP (-1) // Any other request is the device to start on.
#define PATIENCE_SECONDS 60

struct reply {
    enum status status;
    char failure[1024];
};

static enum status obey(struct background **background, int request, const struct sharing *sharing,
                        atomic_ullong *wave_count)
{
    if (request == STOP)
        return *background ? background_stop(*background) : STATUS_OK;
    if (!*background)
        TRY(background_create(background, request, sharing, wave_count));
    TRY(background_start(*background, (struct background_stream){0}));
    background_allow_until(*background, INFINITY);
    return STATUS_OK;
}

static _Noreturn void serve(int socket, const struct sharing *sharing, atomic_ullong *wave_count)
{
    signal(SIGINT, SIG_IGN); // Ctrl-C reaches both, and the first has results to write.
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    struct background *background = NULL;
    for (int request; recv(socket, &request, sizeof request, 0) == sizeof request;) {
        struct reply reply = {.status = obey(&background, request, sharing, wave_count)};
        snprintf(reply.failure, sizeof reply.failure, "%s", failure_take());
        if (send(socket, &reply, sizeof reply, MSG_NOSIGNAL) != sizeof reply)
            break;
    }
    _exit(0);
}

static enum status fail_to_reach(void)
{
    return FAIL(STATUS_FAILED, "the second process: %s",
                errno == EAGAIN ? "it does not answer" : strerror(errno));
}

enum status neighbour_create(struct neighbour *neighbour, const struct sharing *sharing)
{
    int ends[2];
    void *shared = mmap(NULL, sizeof *neighbour->wave_count, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return FAIL_NO_MEMORY();
    neighbour->wave_count = shared;
    if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) != 0)
        return fail_to_reach();

    neighbour->socket = ends[0];
    neighbour->pid = fork();
    if (neighbour->pid == 0) {
        close(ends[0]);
        serve(ends[1], sharing, neighbour->wave_count);
    }
    const struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    const bool is_ready = neighbour->pid > 0 && setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO,
                                                           &patience, sizeof patience) == 0;
    const enum status status = is_ready ? STATUS_OK : fail_to_reach();
    close(ends[1]);
    return status;
}

void neighbour_destroy(struct neighbour *neighbour)
{
    if (neighbour->pid != 0)
        close(neighbour->socket);
    if (neighbour->pid > 0 && kill(neighbour->pid, SIGKILL) == 0)
        process_ends_by(neighbour->pid, clock_us() + PROCESS_GRACE_US, NULL);
    if (neighbour->wave_count)
        munmap(neighbour->wave_count, sizeof *neighbour->wave_count);
    *neighbour = (struct neighbour){0};
}

static enum status ask(const struct neighbour *neighbour, int request)
{
    struct reply reply;
    if (send(neighbour->socket, &request, sizeof request, MSG_NOSIGNAL) < 0)
        return fail_to_reach();
    ssize_t count = 0;
    do
        count = recv(neighbour->socket, &reply, sizeof reply, 0);
    while (count < 0 && errno == EINTR);
    if (count != sizeof reply)
        return count < 0 ? fail_to_reach()
                         : FAIL(STATUS_FAILED, "the second process: it has ended");
    return reply.status == STATUS_OK ? STATUS_OK
                                     : FAIL(reply.status, "the second process: %s", reply.failure);
}

enum status neighbour_start(const struct neighbour *neighbour, int device)
{
    return ask(neighbour, device);
}

enum status neighbour_stop(const struct neighbour *neighbour)
{
    return ask(neighbour, STOP);
}
