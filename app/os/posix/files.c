#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for O_PATH.
#include "os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

const char *os_name_in_path(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static struct file_facts facts_from(const struct stat *about)
{
    const enum file_kind kind = S_ISREG(about->st_mode)    ? KIND_ORDINARY
                                : S_ISFIFO(about->st_mode) ? KIND_PIPE
                                : S_ISCHR(about->st_mode)  ? KIND_DEVICE
                                                           : KIND_OTHER;
    return (struct file_facts){kind, about->st_dev, about->st_ino, (uint64_t)about->st_size,
                               .permissions = about->st_mode & 0777};
}

struct file_facts os_facts_of_name(const char *name)
{
    struct stat about;
    if (stat(name, &about) != 0)
        return (struct file_facts){0};
    struct file_facts facts = facts_from(&about);
    facts.is_writable = access(name, W_OK) == 0;
    return facts;
}

struct file_facts os_facts_of_descriptor(int fd)
{
    struct stat about;
    return fstat(fd, &about) == 0 ? facts_from(&about) : (struct file_facts){0};
}

bool os_name_is_taken(const char *name)
{
    return lstat(name, &(struct stat){0}) == 0;
}

int os_descriptor_named(const char *name)
{
    char target[32] = ""; // Containers often link a file's name to the standard output.
    if (!strcmp(name, "/dev/stdout") ||
        (readlink(name, target, sizeof target - 1) > 0 && !strcmp(target, "/dev/stdout")))
        return STDOUT_FILENO;
    if (!strcmp(name, "/dev/stderr"))
        return STDERR_FILENO;
    if (strstr(name, "/dev/fd/") != name && strstr(name, "/proc/self/fd/") != name)
        return -1;
    char *end = NULL;
    const long fd = strtol(strstr(name, "/fd/") + strlen("/fd/"), &end, 10);
    return *end || end[-1] == '/' ? -1 : (int)fd;
}

FILE *os_open(const char *name, bool is_for_writing)
{
    return fopen(name, is_for_writing ? "we" : "re");
}

int os_duplicate(int fd)
{
    return fcntl(fd, F_DUPFD_CLOEXEC, 0);
}

bool os_is_terminal(int fd)
{
    return isatty(fd);
}

bool os_has_signalled_broken_pipe(void)
{
    return errno == EPIPE;
}

ptrdiff_t os_write_at(int fd, const void *bytes, size_t size, int64_t offset)
{
    return pwrite(fd, bytes, size, offset);
}

bool os_write_to_disk(int fd)
{
    return fsync(fd) == 0;
}

// Places ------------------------------------------------------------------------------------------

bool os_place_open(struct os_place *place, const char *path)
{
    char folder[PATH_BYTES];
    if (!realpath(path, folder))
        snprintf(folder, sizeof folder, "%s", path);
    char *name = (char *)os_name_in_path(folder);
    if (!*name || strlen(name) >= sizeof place->name) {
        errno = *name ? ENAMETOOLONG : ENOENT;
        return false;
    }
    memcpy(place->name, name, strlen(name) + 1);
    *name = '\0';
    place->folder.fd = open(*folder ? folder : ".", O_PATH | O_DIRECTORY | O_CLOEXEC);
    return place->folder.fd >= 0;
}

void os_place_close(struct os_place *place)
{
    close(place->folder.fd);
}

bool os_places_are_same(const struct os_place *a, const struct os_place *b)
{
    struct stat first, second;
    return !strcmp(a->name, b->name) && fstat(a->folder.fd, &first) == 0 &&
           fstat(b->folder.fd, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

// mkstemp would not do: its file is private, and to learn the umask is to change it for all
// threads.
int os_create_beside(const struct os_place *place, const char *name, struct file_facts model)
{
    const mode_t mode = model.kind == KIND_ORDINARY ? model.permissions : 0666;
    const int fd = openat(place->folder.fd, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (fd >= 0 && model.kind == KIND_ORDINARY)
        fchmod(fd, mode); // Some file systems have no modes, which is no reason to fail.
    return fd;
}

void os_remove_beside(const struct os_place *place, const char *name)
{
    unlinkat(place->folder.fd, name, 0);
}

bool os_move_into_place(const struct os_place *place, const char *name)
{
    return renameat(place->folder.fd, name, place->folder.fd, place->name) == 0;
}

// In memory ---------------------------------------------------------------------------------------

bool os_memory_file_open(struct os_memory_file *file)
{
    *file = (struct os_memory_file){0};
    file->stream = open_memstream(&file->data, &file->size);
    return file->stream;
}

bool os_memory_file_close(struct os_memory_file *file)
{
    const bool is_whole = !ferror(file->stream);
    return fclose(file->stream) == 0 && is_whole && file->data;
}

void *os_map(int fd, size_t bytes)
{
    void *start = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, fd, 0);
    return start == MAP_FAILED ? NULL : start;
}

bool os_change_mapped_byte(const uint8_t *byte, uint8_t value)
{
    const size_t offset = (uintptr_t)byte % (size_t)sysconf(_SC_PAGESIZE);
    uint8_t *page = (uint8_t *)byte - offset;
    if (mprotect(page, offset + 1, PROT_READ | PROT_WRITE) != 0)
        return false;
    page[offset] = value;
    return true;
}

void os_unmap(const void *start, size_t bytes)
{
    munmap((void *)start, bytes);
}
