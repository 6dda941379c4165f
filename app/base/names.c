#include "base/names.h"

#include <strings.h>
#include <unistd.h>

#include "base/text.h"

#define NUMBERED_NAME "baton-%03u%s"

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && !strcasecmp(dot, extension);
}

static struct file_facts facts_of(const char *name, int standard)
{
    return strcmp(name, "-") != 0 ? os_facts_of_name(name) : os_facts_of_descriptor(standard);
}

bool would_overwrite(const char *output, const char *input)
{
    const struct file_facts to = facts_of(output, STDOUT_FILENO);
    const struct file_facts from = facts_of(input, STDIN_FILENO);
    return to.kind == KIND_ORDINARY && from.kind == KIND_ORDINARY && to.volume == from.volume &&
           to.number == from.number;
}

int descriptor_named(const char *name)
{
    return strcmp(name, "-") != 0 ? os_descriptor_named(name) : STDOUT_FILENO;
}

bool is_named_pipe(const char *name)
{
    return os_facts_of_name(name).kind == KIND_PIPE;
}

bool is_stream(const char *name)
{
    const enum file_kind kind = os_facts_of_name(name).kind;
    return descriptor_named(name) >= 0 || kind == KIND_PIPE || kind == KIND_DEVICE;
}

FILE *open_duplicate(int fd, const char *mode)
{
    const int copy = os_duplicate(fd);
    FILE *stream = copy >= 0 ? fdopen(copy, mode) : NULL;
    if (copy >= 0 && !stream)
        close(copy);
    return stream;
}

FILE *open_input(const char *name)
{
    return strcmp(name, "-") != 0 ? os_open(name, false) : open_duplicate(STDIN_FILENO, "rb");
}

static bool is_taken(unsigned number, const char *const *extensions)
{
    for (; *extensions; extensions++) {
        if (os_name_is_taken(phrase(NUMBERED_NAME, number, *extensions).text))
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
