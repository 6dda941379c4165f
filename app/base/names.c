#include "base/names.h"

#include <fcntl.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

#define NUMBERED_NAME "baton-%03u%s"

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && !strcasecmp(dot, extension);
}

bool would_overwrite(const char *output, const char *input)
{
    struct stat to, from;
    return stat(strcmp(output, "-") != 0 ? output : "/dev/stdout", &to) == 0 &&
           stat(strcmp(input, "-") != 0 ? input : "/dev/stdin", &from) == 0 &&
           to.st_dev == from.st_dev && to.st_ino == from.st_ino && S_ISREG(from.st_mode);
}

int descriptor_named(const char *name)
{
    char target[32] = ""; // Containers often link a file's name to the standard output.
    if (readlink(name, target, sizeof target - 1) > 0 && !strcmp(target, "/dev/stdout"))
        return STDOUT_FILENO;
    if (!strcmp(name, "-") || !strcmp(name, "/dev/stdout"))
        return STDOUT_FILENO;
    if (!strcmp(name, "/dev/stderr"))
        return STDERR_FILENO;
    if (!starts_with(name, "/dev/fd/") && !starts_with(name, "/proc/self/fd/"))
        return -1;
    char *end = NULL;
    const long fd = strtol(strstr(name, "/fd/") + strlen("/fd/"), &end, 10);
    return *end || end[-1] == '/' ? -1 : (int)fd;
}

bool is_named_pipe(const char *name)
{
    struct stat about;
    return stat(name, &about) == 0 && S_ISFIFO(about.st_mode);
}

bool is_stream(const char *name)
{
    struct stat about;
    return descriptor_named(name) >= 0 ||
           (stat(name, &about) == 0 && (S_ISFIFO(about.st_mode) || S_ISCHR(about.st_mode)));
}

FILE *open_duplicate(int fd, const char *mode)
{
    const int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    FILE *stream = copy >= 0 ? fdopen(copy, mode) : NULL;
    if (copy >= 0 && !stream)
        close(copy);
    return stream;
}

FILE *open_input(const char *name)
{
    return strcmp(name, "-") != 0 ? fopen(name, "rb") : open_duplicate(STDIN_FILENO, "rb");
}

static bool is_taken(unsigned number, const char *const *extensions)
{
    for (; *extensions; extensions++) {
        if (lstat(phrase(NUMBERED_NAME, number, *extensions).text, &(struct stat){0}) == 0)
            return true;
    }
    return false;
}

void unused_name(char *out, size_t room, const char *const *extensions)
{
    unsigned number = 1;
    while (is_taken(number, extensions))
        number++;
    snprintf(out, room, NUMBERED_NAME, number, extensions[0]);
}
