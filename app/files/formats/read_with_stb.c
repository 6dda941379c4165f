#include <errno.h>

#include <stb_image.h>

#include "files/formats/formats.h"

// Reads from the two parts of a file in turn. If `out` is NULL, the bytes are skipped.
static int take(void *context, char *out, int wanted)
{
    size_t done = 0;
    for (struct bytes *part = context; part < (struct bytes *)context + 2; part++) {
        const size_t count =
            part->size < (size_t)wanted - done ? part->size : (size_t)wanted - done;
        if (out && count > 0)
            memcpy(out + done, part->data, count);
        *part = bytes_from(*part, count);
        done += count;
    }
    return (int)done;
}

static void skip(void *context, int count)
{
    take(context, NULL, count);
}

static int has_ended(void *context)
{
    const struct bytes *parts = context;
    return parts[0].size + parts[1].size == 0;
}

enum status read_with_stb(struct bytes header, struct bytes body, struct samples *out)
{
    const stbi_io_callbacks calls = {take, skip, has_ended};
    struct bytes parts[] = {header, body};
    int width = 0;
    int height = 0;
    int channels = 0;
    errno = 0;
    // Keep the file's own channels: stb_image cannot make 2 GB, and four would reach that sooner.
    out->data =
        out->type == SAMPLE_FLOAT
            ? (void *)stbi_loadf_from_callbacks(&calls, parts, &width, &height, &channels, 0)
            : (void *)stbi_load_from_callbacks(&calls, parts, &width, &height, &channels, 0);
    if (!out->data) // stb_image may report a lack of memory as damage.
        return errno == ENOMEM
                   ? FAIL_NO_MEMORY()
                   : FAIL(STATUS_BAD_INPUT, "it cannot be decoded (%s)", stbi_failure_reason());
    out->size = (struct extent){(uint32_t)width, (uint32_t)height};
    samples_set_channels(out, (uint32_t)channels);
    return STATUS_OK;
}
