// Preloaded, it makes writes fail beyond a file's first $SMALL_DISK_BYTES, as on a full disk. A
// limit alone will not do, since newer versions of lavapipe keep their memory in a file.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for syscall and ftruncate64.
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

static void limit_files(rlim_t bytes)
{
    if (setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, RLIM_INFINITY}) != 0)
        abort();
}

__attribute__((constructor)) static void fill_the_disk(void)
{
    const char *bytes = getenv("SMALL_DISK_BYTES");
    limit_files(bytes ? strtoull(bytes, NULL, 10) : 0);
}

int ftruncate64(int fd, off64_t length)
{
    limit_files(RLIM_INFINITY);
    const int result = (int)syscall(SYS_ftruncate, fd, length);
    fill_the_disk();
    return result;
}
