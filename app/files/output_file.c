#include "files/output_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static enum status fail_to_write(enum status status, const char *path)
{
    return FAIL(status, "cannot write %s: %s", path, strerror(errno));
}

static mode_t mode_for_new_files(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

// In the target's folder, since a rename cannot cross file systems. Leaves the cause in errno.
static FILE *open_temporary(struct output_file *file, mode_t mode)
{
    const char *slash = strrchr(file->target, '/');
    const int folder_length = slash ? (int)(slash + 1 - file->target) : 0;
    snprintf(file->temporary, sizeof file->temporary, "%.*s.baton-XXXXXX", folder_length,
             file->target);
    const int fd = mkstemp(file->temporary);
    if (fd < 0)
        return NULL;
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
    struct stat existing;
    const bool exists = stat(path, &existing) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return fail_to_write(STATUS_BAD_INPUT, path);

    if (!exists && lstat(path, &existing) == 0)
        return FAIL(STATUS_BAD_INPUT, "cannot write %s: it is a link to nothing", path);

    snprintf(file->name, sizeof file->name, "%s", path);
    if (!realpath(path, file->target))
        snprintf(file->target, sizeof file->target, "%s", path);
    if (exists && !S_ISREG(existing.st_mode))
        file->stream = fopen(path, "wb");
    else
        file->stream =
            open_temporary(file, exists ? existing.st_mode & 0777 : mode_for_new_files());
    return file->stream ? STATUS_OK : fail_to_write(STATUS_BAD_INPUT, path);
}

enum status output_file_check(const struct output_file *file)
{
    return ferror(file->stream) ? fail_to_write(STATUS_FAILED, file->name) : STATUS_OK;
}

enum status output_file_commit(struct output_file *file)
{
    const bool is_direct = !*file->temporary;
    const bool is_written = !ferror(file->stream) && fflush(file->stream) == 0 &&
                            (is_direct || fsync(fileno(file->stream)) == 0);
    if (!is_written || (!is_direct && rename(file->temporary, file->target) != 0)) {
        const enum status status = fail_to_write(STATUS_FAILED, file->name);
        output_file_discard(file);
        return status;
    }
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
