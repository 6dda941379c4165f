#include "files/formats/mapped_file.h"

#include <errno.h>
#include <limits.h>

#include "base/names.h"

#define MOST_PIPED_BYTES ((size_t)INT_MAX)

enum status mapped_file_create_temporary(struct mapped_file *file)
{
    file->stream = tmpfile();
    if (!file->stream)
        return FAIL(STATUS_FAILED, "cannot make a temporary file: %s", strerror(errno));
    snprintf(file->path, sizeof file->path, "/proc/self/fd/%d", fileno(file->stream));
    return STATUS_OK;
}

enum status mapped_file_map(struct mapped_file *file)
{
    const struct file_facts facts = os_facts_of_descriptor(fileno(file->stream));
    if (facts.kind == KIND_UNKNOWN)
        return FAIL(STATUS_FAILED, "%s", strerror(errno));
    if (facts.bytes == 0)
        return FAIL(STATUS_BAD_INPUT, "the file is empty");
    const void *data = os_map(fileno(file->stream), facts.bytes);
    if (!data)
        return FAIL(STATUS_FAILED, "cannot map it into memory: %s", strerror(errno));
    file->bytes = (struct bytes){data, facts.bytes};
    return STATUS_OK;
}

static enum status spool(FILE *from, struct mapped_file *to,
                         enum status (*check_start)(struct bytes))
{
    uint8_t block[65536];
    TRY(mapped_file_create_temporary(to));
    for (size_t total = 0, count; (count = fread(block, 1, sizeof block, from)) > 0;
         total += count) {
        if (total == 0)
            TRY(check_start((struct bytes){block, count}));
        if (total > MOST_PIPED_BYTES)
            return FAIL(STATUS_BAD_INPUT, "a pipe may bring at most 2 GB");
        if (fwrite(block, 1, count, to->stream) != count || fflush(to->stream) != 0)
            return FAIL(STATUS_FAILED, "cannot copy it to a temporary file: %s", strerror(errno));
    }
    return ferror(from) ? FAIL(STATUS_BAD_INPUT, "%s", strerror(errno)) : STATUS_OK;
}

enum status mapped_file_open(struct mapped_file *file, const char *name,
                             enum status (*check_start)(struct bytes start))
{
    FILE *stream = open_input(name);
    if (!stream)
        return FAIL(STATUS_BAD_INPUT, "%s", strerror(errno));
    if (!is_stream(name) && os_facts_of_descriptor(fileno(stream)).kind == KIND_ORDINARY) {
        file->stream = stream;
        snprintf(file->path, sizeof file->path, "%s", name);
    } else {
        const enum status status = spool(stream, file, check_start);
        fclose(stream);
        TRY(status);
    }
    return mapped_file_map(file);
}

void mapped_file_close(struct mapped_file *file)
{
    if (file->bytes.data)
        os_unmap(file->bytes.data, file->bytes.size);
    if (file->stream)
        fclose(file->stream);
    *file = (struct mapped_file){0};
}
