#include "files/picture_load.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "files/picture_complete.h"
#include "files/picture_decode.h"

#define MAX_FILE_BYTES ((size_t)INT_MAX) // stb_image counts in int.
#define FIRST_READ_BYTES 65536

struct source {
    const char *path;
    uint8_t *buffer;
    struct bytes file; // As much as has been read.
    struct picture_header header;
};

static enum status fail_as_unknown(const struct source *source)
{
    const struct foreign_format *foreign = picture_foreign_format(source->file);
    if (foreign)
        return FAIL(STATUS_BAD_INPUT, "%s: %s files cannot be read; convert this one to %s",
                    source->path, foreign->name, foreign->substitute);
    return FAIL(STATUS_BAD_INPUT, "%s: not a PNG, JPEG, BMP, TGA, PPM, PGM or Radiance HDR picture",
                source->path);
}

static enum status read_header(struct source *source)
{
    const enum picture_format format = picture_format_of(source->file);
    if (format == PICTURE_UNKNOWN)
        return fail_as_unknown(source);
    source->header = picture_read_header(source->file, format);

    const struct extent size = source->header.size;
    if (size.width > MAX_SIDE || size.height > MAX_SIDE)
        return FAIL(STATUS_BAD_INPUT,
                    "%s: %ux%u is beyond the limit of %d pixels a side; scale it down",
                    source->path, size.width, size.height, MAX_SIDE);
    if (source->header.unreadable_kind)
        return FAIL(STATUS_BAD_INPUT, "%s: %s cannot be read; convert it to %s", source->path,
                    source->header.unreadable_kind,
                    format == PICTURE_HDR ? "RGBE, top row first" : "PNG");
    return STATUS_OK;
}

// Reads on until the end, so that a pipe works too. Stops as soon as the header rules the file out.
static enum status read_stream(FILE *stream, struct source *source)
{
    for (size_t capacity = FIRST_READ_BYTES;; capacity *= 2) {
        uint8_t *grown = realloc(source->buffer, capacity);
        if (!grown)
            return FAIL_NO_MEMORY();
        source->file.data = source->buffer = grown;
        source->file.size +=
            fread(grown + source->file.size, 1, capacity - source->file.size, stream);
        if (ferror(stream))
            return FAIL(STATUS_BAD_INPUT, "%s: %s", source->path, strerror(errno));
        if (source->file.size == 0)
            return FAIL(STATUS_BAD_INPUT, "%s: the file is empty", source->path);
        if (source->file.size > MAX_FILE_BYTES)
            return FAIL(STATUS_BAD_INPUT, "%s: the file is over 2 GB", source->path);

        TRY(read_header(source));
        if (source->file.size < capacity)
            return STATUS_OK;
    }
}

static enum status read_file(struct source *source)
{
    FILE *stream = fopen(source->path, "rb");
    if (!stream)
        return FAIL(STATUS_BAD_INPUT, "%s: %s", source->path, strerror(errno));
    const enum status status = read_stream(stream, source);
    fclose(stream);
    return status;
}

static enum status load(struct source *source, struct picture *out)
{
    TRY(read_file(source));
    if (!picture_is_complete(source->file, &source->header))
        return FAIL(STATUS_BAD_INPUT,
                    "%s: the %s file is truncated or damaged; copy or export it again",
                    source->path, picture_format_name(source->header.format));
    return picture_decode(source->path, source->file, &source->header, out);
}

enum status picture_load(const char *path, struct picture *out)
{
    *out = (struct picture){0};
    struct source source = {.path = path};
    const enum status status = load(&source, out);
    free(source.buffer);
    if (status != STATUS_OK)
        picture_free(out);
    return status;
}
