#include "files/names.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define NUMBERED_NAME "baton-%03u%s"

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && !strcasecmp(dot, extension);
}

bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool is_stream(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && (S_ISFIFO(about.st_mode) || S_ISCHR(about.st_mode));
}

static bool is_taken(unsigned number, const char *const *extensions)
{
    for (; *extensions; extensions++) {
        char name[64];
        struct stat about;
        snprintf(name, sizeof name, NUMBERED_NAME, number, *extensions);
        if (lstat(name, &about) == 0)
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
