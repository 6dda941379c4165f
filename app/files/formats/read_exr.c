// OpenEXR has two C APIs. The newer cannot decompress DWA in version 3.1, and is missing from 2.5.
// The older, used here, reads any file's pixels but not all of its header, so that is walked first.
#include <ImfCRgbaFile.h>

#include "files/formats/formats.h"

#define FIRST_ATTRIBUTE 8
#define CHANNEL_FIELD_BYTES 16

struct window {
    int64_t left, top, width, height;
};

struct header {
    struct window data, display;
    struct primaries primaries;
    bool has_colour, has_luminance, has_alpha;
    struct bytes last_channel;
};

static bool is(struct bytes name, const char *text)
{
    return name.size == strlen(text) && bytes_match(name, 0, text, name.size);
}

static struct window window_in(struct bytes value)
{
    int64_t edges[4];
    for (size_t i = 0; i < 4; i++)
        edges[i] = (int32_t)little_endian_at(value, 4 * i, 4);
    return (struct window){edges[0], edges[1], edges[2] - edges[0] + 1, edges[3] - edges[1] + 1};
}

static void read_channels(struct cursor list, struct header *header)
{
    for (struct bytes name; (name = cursor_take_until(&list, 0)).size > 0;
         list.at += CHANNEL_FIELD_BYTES) {
        header->has_colour |= is(name, "R") || is(name, "G") || is(name, "B");
        header->has_luminance |= is(name, "Y");
        header->has_alpha |= is(name, "A");
        header->last_channel = name;
    }
}

// An attribute is a name, a type, a length and a value.
static enum status read_header(struct bytes file, struct header *header)
{
    struct cursor cursor = {file, FIRST_ATTRIBUTE};
    for (struct bytes name; (name = cursor_take_until(&cursor, 0)).size > 0;) {
        cursor_take_until(&cursor, 0);
        const struct bytes value = bytes_from(file, cursor.at + 4);
        cursor.at += 4 + (uint64_t)little_endian_at(file, cursor.at, 4);
        if (is(name, "channels"))
            read_channels((struct cursor){value, 0}, header);
        if (is(name, "dataWindow"))
            header->data = window_in(value);
        if (is(name, "displayWindow"))
            header->display = window_in(value);
        if (is(name, "chromaticities") && value.size >= sizeof header->primaries)
            memcpy(&header->primaries, value.data, sizeof header->primaries);
    }
    if (!cursor_has(&cursor, 0) || header->last_channel.size == 0)
        return FAIL_DAMAGED("its header is not whole");
    if (header->has_colour && header->has_luminance) // The library would read Y alone.
        return FAIL(STATUS_BAD_INPUT,
                    "it has both colours and luminance; export it without its Y channel");
    if (!header->has_colour && !header->has_luminance)
        return FAIL(
            STATUS_BAD_INPUT,
            "it has no channel named R, G, B or Y, only such as %.*s; export one layer by itself",
            (int)header->last_channel.size, header->last_channel.data);
    return STATUS_OK;
}

static enum status decode(ImfInputFile *file, struct window data, ImfRgba *pixels)
{
    // The library ignores some lengths, so in a damaged header it may have found another window.
    int left, top, right, bottom;
    ImfHeaderDataWindow(ImfInputHeader(file), &left, &top, &right, &bottom);
    if (left != data.left || top != data.top || right != left + data.width - 1 ||
        bottom != top + data.height - 1)
        return FAIL_DAMAGED("its header contradicts itself");
    const bool is_read =
        ImfInputSetFrameBuffer(file, pixels - left - top * data.width, 1, (size_t)data.width) &&
        ImfInputReadPixels(file, top, bottom);
    return is_read ? STATUS_OK : FAIL_DAMAGED(ImfErrorMessage());
}

static enum status read_pixels(const char *path, struct window data, ImfRgba *pixels)
{
    ImfInputFile *file = ImfOpenInputFile(path);
    if (!file)
        return FAIL_DAMAGED(ImfErrorMessage());
    const enum status status = decode(file, data, pixels);
    ImfCloseInputFile(file);
    return status;
}

// The picture is the display window. Gives whether any of it has an alpha above 0.
static bool place(const struct header *header, const ImfRgba *stored, ImfRgba *shown)
{
    const struct window data = header->data;
    const struct window display = header->display;
    bool has_coverage = false;
    for (int64_t i = 0; i < display.width * display.height; i++) {
        const int64_t x = display.left + i % display.width - data.left;
        const int64_t y = display.top + i / display.width - data.top;
        if (x >= 0 && x < data.width && y >= 0 && y < data.height)
            shown[i] = stored[y * data.width + x];
        has_coverage |= shown[i].a != 0;
    }
    return has_coverage;
}

enum status read_exr(struct picture_file file, struct samples *out)
{
    struct header header = {0};
    TRY(read_header(file.bytes, &header));
    *out = (struct samples){
        .type = SAMPLE_HALF,
        .channels = 4,
        .model = MODEL_RGB,
        .is_scene_light = true,
        .colour = {.transfer = TRANSFER_POWER, .exponent = 1, .primaries = header.primaries},
    };
    struct samples stored = *out;
    TRY(samples_allocate(out, (uint64_t)header.display.width, (uint64_t)header.display.height));
    TRY(samples_allocate(&stored, (uint64_t)header.data.width, (uint64_t)header.data.height));
    const enum status status = read_pixels(file.path, header.data, stored.data);
    // Some renderers leave an alpha channel empty, and no picture is meant to be wholly unseen.
    if (status == STATUS_OK && place(&header, stored.data, out->data) && header.has_alpha)
        out->alpha = ALPHA_PREMULTIPLIED;
    samples_free(&stored);
    return status;
}
