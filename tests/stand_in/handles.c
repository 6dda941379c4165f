#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for memfd_create.
#include "stand_in/handles.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "stand_in/objects.h"

#define FILE_NAME "stand-in"
#define FDS_CHECKED 256

_Static_assert(sizeof(struct payload) <= PAYLOAD_HEADER_BYTES, "the description fits");

static bool is_handle(int fd)
{
    char link[32];
    char target[64] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    return readlink(link, target, sizeof target - 1) > 0 && strstr(target, "/memfd:" FILE_NAME);
}

__attribute__((destructor)) static void check_for_leaks(void)
{
    for (int fd = 0; fd < FDS_CHECKED && minds_leaks(); fd++)
        DEMAND(!is_handle(fd), "an exported fd was never closed");
}

struct hold hold_import(int fd)
{
    struct stat file;
    DEMAND(is_handle(fd) && fstat(fd, &file) == 0, "an import needs an fd that was exported");
    void *mapped = mmap(NULL, (size_t)file.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    DEMAND(mapped != MAP_FAILED, "the host has run out of memory");
    return (struct hold){mapped, fd, file.st_ino};
}

struct hold hold_create(struct payload description)
{
    const int fd = memfd_create(FILE_NAME, MFD_CLOEXEC);
    DEMAND(fd >= 0 && ftruncate(fd, (off_t)(PAYLOAD_HEADER_BYTES + description.bytes)) == 0,
           "the host has run out of fds");
    const struct hold hold = hold_import(fd);
    *hold.payload = description;
    return hold;
}

int hold_export(const struct hold *hold)
{
    return fcntl(hold->fd, F_DUPFD_CLOEXEC, 0);
}

void hold_release(struct hold *hold)
{
    if (!hold->payload)
        return;
    struct stat file;
    DEMAND(fstat(hold->fd, &file) == 0 && file.st_ino == hold->inode && close(hold->fd) == 0,
           "an fd that was imported is the driver's to close");
    munmap(hold->payload, PAYLOAD_HEADER_BYTES + hold->payload->bytes);
    *hold = (struct hold){0};
}

static bool overlaps(const struct part *part, size_t offset, size_t bytes)
{
    return offset < part->offset + part->bytes && part->offset < offset + bytes;
}

struct part *part_around(struct payload *payload, size_t offset)
{
    for (int i = 0; i < PAYLOAD_MAX_PARTS; i++) {
        if (overlaps(&payload->parts[i], offset, 1))
            return &payload->parts[i];
    }
    DEMAND(payload->parts->bytes == 0, "the APIs disagree on the offset");
    return payload->parts;
}

struct part *part_claim(struct payload *payload, size_t offset, size_t bytes)
{
    struct part *vacant = NULL;
    for (int i = PAYLOAD_MAX_PARTS - 1; i >= 0; i--) {
        if (overlaps(&payload->parts[i], offset, bytes))
            payload->parts[i] = (struct part){0};
        vacant = payload->parts[i].bytes == 0 ? &payload->parts[i] : vacant;
    }
    DEMAND(vacant, "an allocation holds too many images and buffers");
    vacant->offset = offset;
    vacant->bytes = bytes;
    return vacant;
}

void usage_touch(struct usage *usage, struct agent *agent)
{
    const struct moment now = agent_step(agent);
    DEMAND(agent_has_followed(agent, usage->latest) || setting("FORGIVES_RACES"),
           "a wait is missing: the memory may be in use");
    usage->latest = now;
}

void usage_check_is_over(const struct usage *usage)
{
    DEMAND(host_has_followed(usage->latest) || !minds_leaks(),
           "it is destroyed while it may be in use");
}
