#include "commands/bench/neighbour.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define STOP (-1) // Any other request is the device to start on.
#define PATIENCE_US 60e6

struct shared {
    atomic_ullong wave_count;
    struct sharing sharing;
};
_Static_assert(sizeof(struct shared) <= CHILD_SHARED_BYTES, "it must fit");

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

static void serve(const struct child *parent, const void *context)
{
    (void)context;
    struct shared *shared = parent->shared;
    struct background *background = NULL;
    for (int request;
         child_receive(parent, &request, sizeof request, INFINITY) == sizeof request;) {
        struct reply reply = {
            .status = obey(&background, request, &shared->sharing, &shared->wave_count)};
        snprintf(reply.failure, sizeof reply.failure, "%s", failure_take());
        if (!child_send(parent, &reply, sizeof reply))
            break;
    }
}

static enum status fail_to_reach(void)
{
    return FAIL(STATUS_FAILED, "the second process: %s",
                errno == ETIMEDOUT ? "it does not answer" : strerror(errno));
}

enum status neighbour_create(struct neighbour *neighbour, const struct sharing *sharing)
{
    const struct shared shared = {.sharing = *sharing};
    if (!child_start(&neighbour->process, serve, NULL, &shared, sizeof shared))
        return fail_to_reach();
    neighbour->wave_count = &((struct shared *)neighbour->process.shared)->wave_count;
    return STATUS_OK;
}

void neighbour_destroy(struct neighbour *neighbour)
{
    child_close(&neighbour->process);
    neighbour->wave_count = NULL;
}

static enum status ask(const struct neighbour *neighbour, int request)
{
    struct reply reply;
    if (!child_send(&neighbour->process, &request, sizeof request))
        return fail_to_reach();
    const ptrdiff_t count = child_receive(&neighbour->process, &reply, sizeof reply, PATIENCE_US);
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
