#include "files/formats/tiff_source.h"

#include <stdio.h>

static tmsize_t read_bytes(thandle_t handle, void *out, tmsize_t wanted)
{
    struct tiff_source *source = handle;
    if (wanted <= 0 || source->position >= source->bytes.size)
        return 0;
    const size_t left = source->bytes.size - source->position;
    const size_t count = (size_t)wanted < left ? (size_t)wanted : left;
    memcpy(out, source->bytes.data + source->position, count);
    source->position += count;
    return (tmsize_t)count;
}

static toff_t size_of(thandle_t handle)
{
    return ((struct tiff_source *)handle)->bytes.size;
}

static toff_t seek(thandle_t handle, toff_t offset, int from)
{
    struct tiff_source *source = handle;
    offset += from == SEEK_CUR ? source->position : from == SEEK_END ? size_of(handle) : 0;
    return source->position = offset;
}

static int map(thandle_t handle, void **start, toff_t *size)
{
    *start = (void *)((struct tiff_source *)handle)->bytes.data;
    *size = size_of(handle);
    return true;
}

static int leave_open(thandle_t handle)
{
    (void)handle;
    return 0;
}

// libtiff never writes in this mode, and it unmaps nothing if the last function is NULL.
TIFF *tiff_open_bytes(struct tiff_source *source)
{
    return TIFFClientOpen("TIFF", "r", source, read_bytes, read_bytes, seek, leave_open, size_of,
                          map, NULL);
}
