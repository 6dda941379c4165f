#include "files/formats/heif_properties.h"

#define BOX_HEADER_BYTES 8
#define VERSION_AND_FLAGS_BYTES 4

// A box is a length, a four-letter type, and contents. Returns the next box, from its type on.
static struct bytes take_box(struct cursor *cursor)
{
    uint64_t length = big_endian_at(cursor->file, cursor->at, 4);
    if (length == 1) // The real length follows the type. Only the pixels' box is ever that long.
        length = big_endian_at(cursor->file, cursor->at + 12, 4);
    if (length < BOX_HEADER_BYTES || !cursor_has(cursor, length))
        return (struct bytes){0};
    cursor->at += length;
    return (struct bytes){cursor->file.data + cursor->at - length + 4, length - 4};
}

static struct bytes contents_of(struct bytes boxes, const char type[4])
{
    struct cursor cursor = {boxes, 0};
    struct bytes box = take_box(&cursor);
    while (box.size > 0 && !bytes_match(box, 0, type, 4))
        box = take_box(&cursor);
    return bytes_from(box, 4);
}

// Boxes are numbered from 1.
static struct bytes numbered_box(struct bytes boxes, uint32_t number)
{
    struct cursor cursor = {boxes, 0};
    struct bytes box = {0};
    while (number-- > 0)
        box = take_box(&cursor);
    return box;
}

// `left_to_right` refers to the picture as it is seen, which is after any swap of its axes.
static void mirror(struct orientation *orientation, bool left_to_right)
{
    if (left_to_right != orientation->swaps_axes)
        orientation->mirrors_x = !orientation->mirrors_x;
    else
        orientation->mirrors_y = !orientation->mirrors_y;
}

static void add_property(struct heif_item *item, struct bytes box)
{
    const struct bytes contents = bytes_from(box, 4);
    const int quarter_turns =
        HAS_AT(box, 0, "irot") ? byte_at(contents, 0) & 3 : 0; // Anticlockwise.
    for (int i = 0; i < quarter_turns; i++) {
        mirror(&item->orientation, true);
        item->orientation.swaps_axes = !item->orientation.swaps_axes;
        item->quarter_turns = contents.data;
    }
    if (HAS_AT(box, 0, "imir")) {
        mirror(&item->orientation, byte_at(contents, 0) & 1);
        item->is_mirrored = true;
    }
    if (HAS_AT(box, 0, "auxC")) {
        item->is_auxiliary = true;
        item->is_alpha = HAS_AT(contents, VERSION_AND_FLAGS_BYTES,
                                "urn:mpeg:mpegB:cicp:systems:auxiliary:alpha") ||
                         HAS_AT(contents, VERSION_AND_FLAGS_BYTES, "urn:mpeg:hevc:2015:auxid:1");
    }
    item->is_cropped |= HAS_AT(box, 0, "clap");
    item->is_grey |= (HAS_AT(box, 0, "av1C") && byte_at(contents, 2) & 0x10) ||
                     (HAS_AT(box, 0, "hvcC") && (byte_at(contents, 16) & 3) == 0);
}

// The ipco box holds all the properties. The ipma box lists each image's, by number and in order.
struct heif_properties heif_properties_read(struct bytes file)
{
    const struct bytes meta = bytes_from(contents_of(file, "meta"), VERSION_AND_FLAGS_BYTES);
    const struct bytes primary = contents_of(meta, "pitm");
    const uint32_t primary_id =
        big_endian_at(primary, VERSION_AND_FLAGS_BYTES, byte_at(primary, 0) > 0 ? 4 : 2);
    const struct bytes all = contents_of(meta, "iprp");
    const struct bytes boxes = contents_of(all, "ipco");
    struct cursor lists = {contents_of(all, "ipma"), 0};
    const int id_bytes = cursor_take(&lists) > 0 ? 4 : 2;
    const int number_bytes = cursor_take_big_endian(&lists, 3) & 1 ? 2 : 1;
    const uint32_t number_mask = number_bytes == 2 ? 0x7fff : 0x7f;

    struct heif_properties found = {0};
    for (uint32_t left = cursor_take_big_endian(&lists, 4); left > 0 && cursor_has(&lists, 1);
         left--) {
        const uint32_t id = cursor_take_big_endian(&lists, id_bytes);
        struct heif_item item = {0};
        for (int count = cursor_take(&lists); count > 0; count--)
            add_property(&item, numbered_box(boxes, cursor_take_big_endian(&lists, number_bytes) &
                                                        number_mask));
        found.has_alpha |= item.is_alpha;
        found.has_turned_alpha |= item.is_alpha && (item.quarter_turns || item.is_mirrored);
        found.may_be_grey |= item.is_grey && !item.is_auxiliary;
        if (id == primary_id)
            found.primary = item;
    }
    return found;
}
