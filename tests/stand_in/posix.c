// Handles are memfds.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for memfd_create.
#include "stand_in/handles.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "stand_in/objects.h"

#define FILE_NAME "stand-in"
#define FDS_CHECKED 256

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

struct hold hold_import(int handle)
{
    const int fd = handle;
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
    return fcntl(hold->handle, F_DUPFD_CLOEXEC, 0);
}

void hold_release(struct hold *hold)
{
    if (!hold->payload)
        return;
    struct stat file;
    DEMAND(fstat(hold->handle, &file) == 0 && file.st_ino == hold->identity &&
               close(hold->handle) == 0,
           "an fd that was imported is the driver's to close");
    munmap(hold->payload, PAYLOAD_HEADER_BYTES + hold->payload->bytes);
    *hold = (struct hold){0};
}

void *addresses_reserve(size_t bytes)
{
    return mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

void addresses_map(void *start, const struct hold *hold)
{
    DEMAND(mmap(start, hold->payload->bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
                hold->handle, PAYLOAD_HEADER_BYTES) == start,
           "the host has run out of memory");
}

void addresses_free(void *start, size_t bytes)
{
    munmap(start, bytes);
}

any_function lavapipe_symbol(const char *name)
{
    void *library = dlopen(LAVAPIPE_LIBRARY, RTLD_NOW);
    DEMAND(library, "lavapipe is missing");
    return (union address){.data = dlsym(library, name)}.function;
}
