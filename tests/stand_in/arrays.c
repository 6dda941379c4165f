#include "stand_in/arrays.h"

#include <string.h>

static void touch(struct usage *usage, struct agent *stream)
{
    DEMAND(usage->owner != OWNER_VULKAN, "Vulkan has not released the memory with a barrier");
    usage_touch(usage, stream);
}

char *array_touch(struct array *array, struct agent *stream)
{
    if (stream)
        touch(array->usage, stream);
    return array->bytes;
}

struct range *range_around(uintptr_t address, size_t bytes)
{
    struct range *range = OBJECT_AFTER(range, NULL);
    while (range && (address < range->object.handle ||
                     address + bytes > range->object.handle + range->bytes))
        range = OBJECT_AFTER(range, range);
    return range;
}

void *range_touch(uintptr_t address, size_t bytes, struct agent *stream)
{
    if (stream) {
        struct range *range = range_around(address, bytes);
        DEMAND(range && range->is_accessible, "the address is in no allocation");
        struct part *part =
            range->payload
                ? part_around(range->payload, address - (uintptr_t)bytes_of(range->payload))
                : NULL;
        DEMAND(!part || !part->image.format, "an image's tiling is opaque, so it has no pointer");
        touch(part ? &part->usage : range->usage, stream);
        if (part) // So that freeing the mapping checks this touch.
            range->usage = &part->usage;
    }
    return (union address){.word = address}.data;
}

static char *row_of(const struct array *array, size_t index)
{
    return array->bytes + index / array->height * array->layer_bytes +
           index % array->height * array->row_bytes;
}

void array_read(const struct array *array, size_t layers, void *packed)
{
    const size_t bytes = array->width * array->pixel_bytes;
    for (size_t i = 0; i < layers * array->height; i++)
        memcpy((char *)packed + i * bytes, row_of(array, i), bytes);
}

void array_write(const struct array *array, size_t layers, const void *packed)
{
    const size_t bytes = array->width * array->pixel_bytes;
    for (size_t i = 0; i < layers * array->height; i++)
        memcpy(row_of(array, i), (const char *)packed + i * bytes, bytes);
}
