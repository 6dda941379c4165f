#include "files/picture_save.h"

#include <stdlib.h>

#include "base/names.h"
#include "base/output_file.h"

typedef enum status (*picture_writer)(FILE *stream, const struct saved_frame *frame);

static picture_writer writer_for(const char *name)
{
    if (has_extension(name, ".jpg") || has_extension(name, ".jpeg"))
        return write_jpeg;
    if (has_extension(name, ".exr"))
        return write_exr;
    return has_extension(name, ".png") || is_stream(name) ? write_png : NULL;
}

bool picture_name_is_for_light(const char *name)
{
    return writer_for(name) == write_exr;
}

bool picture_name_holds_alpha(const char *name)
{
    return writer_for(name) != write_jpeg;
}

enum status picture_check_name(const char *name)
{
    if (!writer_for(name))
        return FAIL(STATUS_BAD_INPUT, "cannot write %s: the name must end in .png, .jpg or .exr",
                    name);
    if (picture_name_is_for_light(name) && check_has_exr() != STATUS_OK)
        return FAIL_WITHIN(STATUS_BAD_INPUT, "cannot write %s", name);
    if (is_named_pipe(name))
        return STATUS_OK; // Its reader would take a trial open for an empty picture, and leave.
    struct output_file file;
    TRY(output_file_open(&file, name));
    const bool is_terminal = os_is_terminal(fileno(file.stream));
    output_file_discard(&file);
    return is_terminal ? FAIL(STATUS_BAD_INPUT, "cannot write %s: it is a terminal", name)
                       : STATUS_OK;
}

static enum status write_bytes(const char *name, const char *data, size_t size)
{
    struct output_file file;
    if (output_file_open(&file, name) != STATUS_OK)
        return STATUS_FAILED;
    fwrite(data, 1, size, file.stream);
    return output_file_commit(&file);
}

// Encoding can take long, so it is done in memory: a run that ends meanwhile leaves no file.
enum status picture_save(const char *name, const struct saved_frame *frame)
{
    struct os_memory_file memory;
    if (!os_memory_file_open(&memory))
        return FAIL_NO_MEMORY();
    const picture_writer write = writer_for(name);
    enum status status = (write ? write : write_png)(memory.stream, frame);
    if (!os_memory_file_close(&memory))
        status = FAIL_NO_MEMORY();
    status = status == STATUS_OK ? write_bytes(name, memory.data, memory.size)
                                 : FAIL_WITHIN(STATUS_FAILED, "cannot write %s", name);
    free(memory.data);
    return status;
}
