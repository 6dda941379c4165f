#include "files/formats/exr.h"

const char *exr_take_attribute(struct cursor *cursor, struct bytes *value)
{
    const struct bytes name = cursor_take_until(cursor, 0);
    if (name.size == 0)
        return NULL;
    cursor_take_until(cursor, 0); // Its type.
    value->size = little_endian_at(cursor->file, cursor->at, 4);
    value->data = cursor->file.data + MIN(cursor->at + 4, cursor->file.size);
    cursor->at += 4 + value->size;
    return cursor_has(cursor, 1) ? (const char *)name.data : NULL;
}

struct bytes exr_value(const struct exr_part *part, const char *attribute)
{
    struct cursor cursor = {part->file, part->header};
    struct bytes value, found = {part->file.data, 0};
    for (const char *name; (name = exr_take_attribute(&cursor, &value));)
        found = !strcmp(name, attribute) ? value : found;
    return found;
}

static struct exr_window window_in(struct bytes value)
{
    int64_t box[4];
    for (size_t i = 0; i < 4; i++)
        box[i] = (int32_t)little_endian_at(value, 4 * i, 4);
    return (struct exr_window){box[0], box[1], box[2] - box[0] + 1, box[3] - box[1] + 1};
}

enum status exr_take_header(struct cursor *cursor, struct exr_part *part)
{
    const uint8_t flags = byte_at(cursor->file, 5);
    *part = (struct exr_part){cursor->file, cursor->at, .is_one_of_many = flags & 0x10};
    part->is_tiled = flags & 0x02 || HAS_AT(exr_value(part, "type"), 0, "tiled");
    part->chunk_count = little_endian_at(exr_value(part, "chunkCount"), 0, 4);
    part->data = window_in(exr_value(part, "dataWindow"));
    part->display = window_in(exr_value(part, "displayWindow"));
    while (exr_take_attribute(cursor, &(struct bytes){0}))
        continue;
    struct cursor list = {exr_value(part, "channels"), 0};
    for (; cursor_peek(&list); list.at += EXR_FIELD_BYTES) {
        const char *name = (const char *)cursor_take_until(&list, 0).data;
        size_t at = part->channel_count++;
        if (at == EXR_MOST_CHANNELS)
            return FAIL_UNSUPPORTED("a part of over 4,096 channels");
        for (; at > 0 && cursor_has(&list, 0) && strcmp(part->channels[at - 1], name) > 0; at--)
            part->channels[at] = part->channels[at - 1];
        part->channels[at] = name;
    }
    const bool is_whole = cursor_has(cursor, 0) && cursor_has(&list, 1) && part->channel_count > 0;
    return is_whole ? STATUS_OK : FAIL_DAMAGED("its header is not whole");
}
