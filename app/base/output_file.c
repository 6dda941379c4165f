#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for O_PATH.
#include "base/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/names.h"

static int standard_output = STDOUT_FILENO;

static enum status fail_to_write(enum status status, const char *path)
{
    return FAIL(status, "cannot write %s: %s", path, strerror(errno));
}

enum status output_file_failure(const struct output_file *file)
{
    return errno == EPIPE ? STATUS_OK : fail_to_write(STATUS_FAILED, file->name);
}

enum status output_file_reserve_stdout(void)
{
    standard_output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    return standard_output >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0
               ? STATUS_OK
               : fail_to_write(STATUS_BAD_INPUT, "to standard output");
}

// Leaves the cause in errno.
static bool open_folder(struct output_file *file, const char *path)
{
    char folder[PATH_MAX];
    if (!realpath(path, folder))
        snprintf(folder, sizeof folder, "%s", path);
    char *slash = strrchr(folder, '/');
    char *target = slash ? slash + 1 : folder;
    if (!*target || strlen(target) >= sizeof file->target) {
        errno = *target ? ENAMETOOLONG : ENOENT;
        return false;
    }
    memcpy(file->target, target, strlen(target) + 1);
    *target = '\0';
    file->folder = open(slash ? folder : ".", O_PATH | O_DIRECTORY | O_CLOEXEC);
    file->is_ordinary = file->folder >= 0;
    return file->is_ordinary;
}

static void close_stream(struct output_file *file)
{
    if (file->stream)
        fclose(file->stream);
    file->stream = NULL;
    if (*file->temporary)
        unlinkat(file->folder, file->temporary, 0);
    *file->temporary = '\0';
}

// The temporary file is in the target's folder, since a rename cannot cross file systems.
// mkstemp would not do: its file is private, and to learn the umask is to change it for all
// threads.
enum status output_file_begin(struct output_file *file)
{
    static atomic_uint count;
    if (!file->is_ordinary)
        return STATUS_OK;
    close_stream(file);
    char name[sizeof file->temporary];
    int fd = -1;
    do {
        snprintf(name, sizeof name, ".baton-%d-%u", (int)getpid(), count++);
        fd = openat(file->folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file->mode);
    } while (fd < 0 && errno == EEXIST);
    if (fd < 0)
        return output_file_failure(file);
    memcpy(file->temporary, name, sizeof name);
    if (file->replaces)
        fchmod(fd, file->mode); // Some file systems have no modes, which is no reason to fail.
    file->stream = fdopen(fd, "wb");
    if (file->stream)
        return STATUS_OK;
    close(fd);
    return FAIL_NO_MEMORY();
}

enum status output_file_open(struct output_file *file, const char *path)
{
    *file = (struct output_file){0};
    snprintf(file->name, sizeof file->name, "%s", path);
    // Opened by its name, a file that the shell has redirected to would be emptied or replaced.
    const int fd = descriptor_named(path);
    if (fd >= 0) {
        file->stream = open_duplicate(fd == STDOUT_FILENO ? standard_output : fd, "wb");
        return file->stream ? STATUS_OK : fail_to_write(STATUS_BAD_INPUT, path);
    }

    struct stat existing;
    file->replaces = stat(path, &existing) == 0;
    if (file->replaces ? access(path, W_OK) != 0 : errno != ENOENT)
        return fail_to_write(STATUS_BAD_INPUT, path);
    if (!file->replaces && lstat(path, &existing) == 0)
        return FAIL(STATUS_BAD_INPUT, "cannot write %s: it is a link to nothing", path);
    if (file->replaces && !S_ISREG(existing.st_mode)) {
        file->stream = fopen(path, "wbe");
        return file->stream ? STATUS_OK : fail_to_write(STATUS_BAD_INPUT, path);
    }

    file->mode = file->replaces ? existing.st_mode & 0777 : 0666;
    if (!open_folder(file, path))
        return fail_to_write(STATUS_BAD_INPUT, path);
    if (output_file_begin(file) == STATUS_OK)
        return STATUS_OK;
    output_file_discard(file);
    return STATUS_BAD_INPUT;
}

enum status output_file_claim(struct output_file *file, const char *path, const char *option,
                              const char *extension)
{
    TRY(output_file_open(file, path));
    if (!file->is_ordinary)
        return STATUS_OK;
    close_stream(file);
    if (has_extension(path, extension))
        return STATUS_OK;
    output_file_discard(file);
    return FAIL(STATUS_BAD_INPUT, "cannot write %s: the name for %s must end in %s", path, option,
                extension);
}

bool output_files_collide(const struct output_file *a, const struct output_file *b)
{
    struct stat first, second;
    return a->is_ordinary && b->is_ordinary && !strcmp(a->target, b->target) &&
           fstat(a->folder, &first) == 0 && fstat(b->folder, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool is_flushed(const struct output_file *file)
{
    return !ferror(file->stream) && fflush(file->stream) == 0;
}

enum status output_file_publish(struct output_file *file)
{
    if (!is_flushed(file) || (*file->temporary && renameat(file->folder, file->temporary,
                                                           file->folder, file->target) != 0))
        return output_file_failure(file);
    *file->temporary = '\0';
    return STATUS_OK;
}

enum status output_file_commit(struct output_file *file)
{
    const bool is_written =
        is_flushed(file) && (!file->is_ordinary || fsync(fileno(file->stream)) == 0);
    enum status status = is_written ? output_file_publish(file) : output_file_failure(file);
    if (fclose(file->stream) != 0 && status == STATUS_OK)
        status = output_file_failure(file);
    file->stream = NULL;
    output_file_discard(file);
    return status;
}

void output_file_discard(struct output_file *file)
{
    close_stream(file);
    if (file->is_ordinary)
        close(file->folder);
    file->is_ordinary = false;
}
