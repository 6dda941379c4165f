#include "base/output_file.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "base/names.h"

static int standard_output = STDOUT_FILENO;

static enum status fail_to_write(enum status status, const char *path)
{
    return FAIL(status, "cannot write %s: %s", path, strerror(errno));
}

enum status output_file_failure(const struct output_file *file)
{
    return os_has_signalled_broken_pipe() ? STATUS_OK : fail_to_write(STATUS_FAILED, file->name);
}

enum status output_file_reserve_stdout(void)
{
    standard_output = os_duplicate(STDOUT_FILENO);
    return standard_output >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0
               ? STATUS_OK
               : fail_to_write(STATUS_BAD_INPUT, "to standard output");
}

static void close_stream(struct output_file *file)
{
    if (file->stream)
        fclose(file->stream);
    file->stream = NULL;
    if (*file->temporary)
        os_remove_beside(&file->place, file->temporary);
    *file->temporary = '\0';
}

// The temporary file is in the target's folder, since a rename cannot cross file systems.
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
        fd = os_create_beside(&file->place, name, file->replaced);
    } while (fd < 0 && errno == EEXIST);
    if (fd < 0)
        return output_file_failure(file);
    memcpy(file->temporary, name, sizeof name);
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

    file->replaced = os_facts_of_name(path);
    const bool exists = file->replaced.kind != KIND_UNKNOWN;
    if (exists ? !file->replaced.is_writable : errno != ENOENT)
        return fail_to_write(STATUS_BAD_INPUT, path);
    if (!exists && os_name_is_taken(path))
        return FAIL(STATUS_BAD_INPUT, "cannot write %s: it is a link to nothing", path);
    if (exists && file->replaced.kind != KIND_ORDINARY) {
        file->stream = os_open(path, true);
        return file->stream ? STATUS_OK : fail_to_write(STATUS_BAD_INPUT, path);
    }

    file->is_ordinary = os_place_open(&file->place, path);
    if (!file->is_ordinary)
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
    return a->is_ordinary && b->is_ordinary && os_places_are_same(&a->place, &b->place);
}

static bool is_flushed(const struct output_file *file)
{
    return !ferror(file->stream) && fflush(file->stream) == 0;
}

enum status output_file_publish(struct output_file *file)
{
    if (!is_flushed(file) ||
        (*file->temporary && !os_move_into_place(&file->place, file->temporary)))
        return output_file_failure(file);
    *file->temporary = '\0';
    return STATUS_OK;
}

enum status output_file_commit(struct output_file *file)
{
    const bool is_written =
        is_flushed(file) && (!file->is_ordinary || os_write_to_disk(fileno(file->stream)));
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
        os_place_close(&file->place);
    file->is_ordinary = false;
}
