#include "files/formats/exr.h"

static enum status complaint(const char *said)
{
    // These mean a compression newer than the library, subsampled channels, or too long a new name.
    if (strstr(said, "nknown compr") || strstr(said, "subsampling") || strstr(said, "channel name"))
        return FAIL(STATUS_BAD_INPUT, "this OpenEXR cannot decode it (%s); export it another way",
                    said);
    return strstr(said, "bad_alloc") ? FAIL_NO_MEMORY() : FAIL_DAMAGED(said);
}

static enum status decode(const char *path, struct exr_window data, ImfRgba *pixels)
{
    ImfInputFile *file = ImfOpenInputFile(path);
    if (!file)
        return complaint(ImfErrorMessage());
    int left, top, right, bottom; // OpenEXR ignores some lengths, so its window may differ.
    ImfHeaderDataWindow(ImfInputHeader(file), &left, &top, &right, &bottom);
    const struct exr_window found = {left, top, right + 1ll - left, bottom + 1ll - top};
    const char *said = !memcmp(&found, &data, sizeof data) ? NULL : "its header contradicts itself";
    if (!said && !(ImfInputSetFrameBuffer(file, pixels - left - top * data.width, 1, data.width) &&
                   ImfInputReadPixels(file, top, bottom)))
        said = ImfErrorMessage();
    ImfCloseInputFile(file);
    return said ? complaint(said) : STATUS_OK;
}

// Decodes the channel of each role that `as` has a name for, under that name.
static enum status decode_as(const char *path, const struct exr_part *part, const char **as,
                             void *to)
{
    const char *names[EXR_MOST_CHANNELS] = {0};
    bool needs_copy = part->header > EXR_FIRST_HEADER;
    for (size_t i = 0; i < part->channel_count; i++) {
        const char *old = part->channels[i];
        for (size_t role = 0; role < EXR_ROLES; role++)
            names[i] = as[role] && !strcmp(old, part->roles[role]) ? as[role] : names[i];
        // The library would take an unwanted Y, RY or BY for the picture.
        needs_copy |= names[i] ? strcmp(names[i], old) != 0 : !strcmp(old + strspn(old, "RB"), "Y");
    }
    if (needs_copy && HAS_AT(exr_value(part, "type"), 0, "deep"))
        return FAIL_UNSUPPORTED("deep data other than the first part's R, G and B");
    struct mapped_file copy = {0};
    enum status status = needs_copy ? mapped_file_create_temporary(&copy) : STATUS_OK;
    if (copy.stream)
        status = exr_copy_renamed(copy.stream, part, names);
    if (status == STATUS_OK)
        status = decode(needs_copy ? copy.path : path, part->data, to);
    mapped_file_close(&copy);
    return status;
}

// Copies one channel into the display window, which is the picture. Returns false if it is all 0.
static bool place(const struct exr_part *part, const uint16_t *stored, uint16_t *shown)
{
    const struct exr_window data = part->data, display = part->display;
    const int64_t left = data.left - display.left, top = data.top - display.top;
    bool has_any = false;
    for (int64_t y = MAX(top, 0); y < MIN(top + data.height, display.height); y++)
        for (int64_t x = MAX(left, 0); x < MIN(left + data.width, display.width); x++)
            has_any |= (shown[4 * (y * display.width + x)] =
                            stored[4 * ((y - top) * data.width + x - left)]) != 0;
    return has_any;
}

// Channels whose suffixes the library knows are read together. Any other is read alone, as R or A.
static enum status read_roles(const char *path, const struct exr_part *part, uint16_t *stored,
                              struct samples *out)
{
    const char *const *roles = part->roles;
    bool is_read[4] = {0};
    for (size_t first = 0; first < 4; first++) {
        const char *as[EXR_ROLES] = {0};
        if (is_read[first] || !roles[first])
            continue;
        const bool is_known = exr_has_suffix(roles[first], "RGBAY");
        for (size_t i = 0; i < EXR_ROLES; i++)
            if (roles[i] == roles[first] ||
                (is_known && roles[i] && (i > 3 || exr_has_suffix(roles[i], "RGBAY"))))
                as[i] = is_known ? exr_suffix(roles[i]) : first < 3 ? "R" : "A";
        TRY(decode_as(path, part, as, stored));
        for (size_t i = 0; i < 4; i++) {
            const size_t from = !as[i] || *as[i] == 'Y' ? i : strcspn("RGBA", as[i]);
            is_read[i] |= as[i] != NULL;
            // Some renderers leave alpha empty, and no picture is meant to be wholly unseen.
            if (as[i] && place(part, stored + from, (uint16_t *)out->data + i) && i == 3)
                out->alpha = ALPHA_PREMULTIPLIED;
        }
    }
    return STATUS_OK;
}

enum status read_exr(struct picture_file file, struct samples *out)
{
    *out = (struct samples){.type = SAMPLE_HALF, .channels = 4, .model = MODEL_RGB};
    out->colour = (struct colour_tag){.transfer = TRANSFER_POWER, .exponent = 1};
    out->is_scene_light = true;
    struct samples stored = *out;
    struct exr_part part;
    TRY(exr_choose_layer(file.bytes, &part, out));
    const struct bytes aspect = exr_value(&part, "pixelAspectRatio");
    const struct bytes xy = exr_value(&part, "chromaticities");
    memcpy(&out->pixel_aspect, aspect.data, MIN(aspect.size, sizeof out->pixel_aspect));
    memcpy(&out->colour.primaries, xy.data, MIN(xy.size, sizeof out->colour.primaries));
    TRY(samples_allocate(out, (uint64_t)part.display.width, (uint64_t)part.display.height));
    TRY(samples_allocate(&stored, (uint64_t)part.data.width, (uint64_t)part.data.height));
    const enum status status = read_roles(file.path, &part, stored.data, out);
    samples_free(&stored);
    return status;
}
