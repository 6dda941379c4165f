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

// A pipe's reader that leaves has had all that it wants. SIGPIPE then ends the run in good order.
static enum status abandon(struct output_file *file)
{
    const enum status status =
        errno == EPIPE ? STATUS_OK : fail_to_write(STATUS_FAILED, file->name);
    output_file_discard(file);
    return status;
}

enum status output_file_reserve_stdout(void)
{
    standard_output = dup(STDOUT_FILENO);
    return standard_output >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0
               ? STATUS_OK
               : fail_to_write(STATUS_BAD_INPUT, "to standard output");
}

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

// In the target's folder, since a rename cannot cross file systems. Leaves the cause in errno.
// mkstemp would not do: its file is private, and to learn the umask is to change it for all
// threads.
static FILE *open_temporary(struct output_file *file, const struct stat *replaced)
{
    static atomic_uint count;
    const mode_t mode = replaced ? replaced->st_mode & 0777 : 0666;
    int fd = -1;
    do {
        snprintf(file->temporary, sizeof file->temporary, "%.*s.baton-%d-%u",
                 folder_length(file->target), file->target, (int)getpid(), count++);
        fd = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    } while (fd < 0 && errno == EEXIST);
    if (fd < 0)
        return NULL;
    if (replaced)
        fchmod(fd, mode); // Some file systems have no modes, which is no reason to fail.
    FILE *stream = fdopen(fd, "wb");
    if (!stream) {
        close(fd);
        unlink(file->temporary);
    }
    return stream;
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
    const bool exists = stat(path, &existing) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return fail_to_write(STATUS_BAD_INPUT, path);

    if (!exists && lstat(path, &existing) == 0)
        return FAIL(STATUS_BAD_INPUT, "cannot write %s: it is a link to nothing", path);

    if (!realpath(path, file->target))
        snprintf(file->target, sizeof file->target, "%s", path);
    if (exists && !S_ISREG(existing.st_mode))
        file->stream = fopen(path, "wb");
    else
        file->stream = open_temporary(file, exists ? &existing : NULL);
    return file->stream ? STATUS_OK : fail_to_write(STATUS_BAD_INPUT, path);
}

enum status output_file_open_as(struct output_file *file, const char *path, const char *option,
                                const char *extension)
{
    TRY(output_file_open(file, path));
    if (!*file->temporary || has_extension(path, extension))
        return STATUS_OK;
    output_file_discard(file);
    return FAIL(STATUS_BAD_INPUT, "cannot write %s: the name for %s must end in %s", path, option,
                extension);
}

bool output_files_collide(const struct output_file *a, const struct output_file *b)
{
    if (!a->stream || !b->stream || !*a->temporary || !*b->temporary)
        return false;
    // Neither target need exist yet. Only in the same folder is a's temporary file beside b's.
    char beside[2 * PATH_MAX];
    snprintf(beside, sizeof beside, "%.*s%s", folder_length(b->target), b->target,
             a->temporary + folder_length(a->temporary));
    return is_same_file(a->temporary, beside) &&
           !strcmp(a->target + folder_length(a->target), b->target + folder_length(b->target));
}

enum status output_file_check(struct output_file *file)
{
    return ferror(file->stream) ? abandon(file) : STATUS_OK;
}

enum status output_file_commit(struct output_file *file)
{
    const bool is_direct = !*file->temporary;
    const bool is_written = !ferror(file->stream) && fflush(file->stream) == 0 &&
                            (is_direct || fsync(fileno(file->stream)) == 0);
    if (!is_written || (!is_direct && rename(file->temporary, file->target) != 0))
        return abandon(file);
    const bool is_closed = fclose(file->stream) == 0;
    file->stream = NULL;
    return is_closed ? STATUS_OK : fail_to_write(STATUS_FAILED, file->name);
}

void output_file_discard(struct output_file *file)
{
    if (!file->stream)
        return;
    fclose(file->stream);
    file->stream = NULL;
    if (*file->temporary)
        unlink(file->temporary);
}
