#include "files/picture_save.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <stb_guard.h>
#include <stb_image_write.h>

#include "files/names.h"
#include "files/output_file.h"

#define JPEG_QUALITY 95

// Where the first %d or %Nd is. The name is never used as a format, so any other % is just a %.
struct number_field {
    const char *start, *end;
    int width;
};

static struct number_field find_number_field(const char *pattern)
{
    for (const char *at = strchr(pattern, '%'); at; at = strchr(at + 1, '%')) {
        const size_t digits = strspn(at + 1, "0123456789");
        if (at[1 + digits] == 'd' && digits <= 3)
            return (struct number_field){at, at + digits + 2, (int)strtol(at + 1, NULL, 10)};
    }
    return (struct number_field){0};
}

bool picture_name_is_numbered(const char *pattern)
{
    return find_number_field(pattern).start != NULL;
}

static enum status open_frame_file(struct output_file *file, const char *pattern, uint64_t number)
{
    const struct number_field field = find_number_field(pattern);
    if (!field.start)
        return output_file_open(file, pattern);

    char name[PATH_MAX + 1]; // If it is cut short, it is still too long to open.
    snprintf(name, sizeof name, "%.*s%0*" PRIu64 "%s", (int)(field.start - pattern), pattern,
             field.width, number, field.end);
    return output_file_open(file, name);
}

enum status picture_check_name(const char *pattern)
{
    if (!has_extension(pattern, ".png") && !has_extension(pattern, ".jpg") &&
        !has_extension(pattern, ".jpeg"))
        return FAIL(STATUS_BAD_INPUT, "cannot write %s: the name must end in .png or .jpg",
                    pattern);
    struct stat existing;
    if (stat(pattern, &existing) == 0 && S_ISFIFO(existing.st_mode))
        return STATUS_OK; // Its reader would take a trial for an empty picture, and leave.
    struct output_file file;
    TRY(open_frame_file(&file, pattern, 0));
    output_file_discard(&file);
    return STATUS_OK;
}

// A failure stays in the stream, and the commit finds it.
static void write_bytes(void *stream, void *data, int size)
{
    fwrite(data, 1, (size_t)size, stream);
}

struct encoding {
    FILE *stream;
    struct extent size;
    const uint8_t *rgba;
    bool is_png, is_done;
};

static void encode(void *context)
{
    struct encoding *job = context;
    const int width = (int)job->size.width;
    const int height = (int)job->size.height;
    job->is_done = job->is_png ? stbi_write_png_to_func(write_bytes, job->stream, width, height, 4,
                                                        job->rgba, 0)
                               : stbi_write_jpg_to_func(write_bytes, job->stream, width, height, 4,
                                                        job->rgba, JPEG_QUALITY);
}

enum status picture_save(const char *pattern, uint64_t frame_number, struct extent size,
                         const uint8_t *rgba)
{
    struct output_file file;
    if (open_frame_file(&file, pattern, frame_number) != STATUS_OK)
        return STATUS_FAILED;

    struct encoding job = {file.stream, size, rgba, .is_png = has_extension(pattern, ".png")};
    if (stb_guard(encode, &job) && job.is_done)
        return output_file_commit(&file);
    output_file_discard(&file);
    return FAIL(STATUS_FAILED, "cannot write %s: out of memory", file.name);
}
