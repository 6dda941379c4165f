#include <errno.h>

#include "base/text.h"
#include "files/formats/exr_layers.h"
#include "files/formats/formats.h"

static enum status check(const char *complaint)
{
    if (!complaint)
        return STATUS_OK;
    if (errno == ENOMEM)
        return FAIL_NO_MEMORY();
    // A method of compression that is newer than the library, or channels of less than full size.
    if (strstr(complaint, "nknown compression") || strstr(complaint, "subsampling factors"))
        return FAIL(STATUS_BAD_INPUT, "this OpenEXR cannot decode it (%s); export it another way",
                    complaint);
    return FAIL_DAMAGED(complaint);
}

// The picture is the display window. Gives whether any of it has an alpha above 0.
static bool place(const struct exr_layer *layer, const uint16_t *stored, uint16_t *shown)
{
    const struct exr_window data = layer->part.data;
    const struct exr_window display = layer->part.display;
    const bool is_grey = !layer->channels.has_chroma &&
                         (layer->kind == LAYER_ONE_CHANNEL || layer->kind == LAYER_GREY ||
                          layer->kind == LAYER_MAIN_GREY);
    bool has_coverage = false;
    for (int64_t i = 0; i < display.width * display.height; i++, shown += 4) {
        const int64_t x = display.left + i % display.width - data.left;
        const int64_t y = display.top + i / display.width - data.top;
        if (x >= 0 && x < data.width && y >= 0 && y < data.height)
            memcpy(shown, stored + 4 * (y * data.width + x), 4 * sizeof *shown);
        if (is_grey)
            shown[1] = shown[2] = shown[0];
        has_coverage |= shown[3] != 0;
    }
    return has_coverage;
}

enum status read_exr(struct picture_file file, struct samples *out)
{
    struct exr_layer layer = {0};
    TRY(check(exr_visit_parts(file.path, exr_layer_keep_best, &layer)));
    if (!*layer.description)
        return FAIL_DAMAGED("it has no channels");
    if (layer.kind == LAYER_NONE)
        return FAIL(STATUS_BAD_INPUT,
                    "it has no colours, only channels such as %s; export them as R, G and B",
                    layer.description);

    const struct exr_part *part = &layer.part;
    *out = (struct samples){
        .type = SAMPLE_HALF,
        .channels = 4,
        .model = MODEL_RGB,
        .is_scene_light = true,
        .pixel_aspect = part->pixel_aspect,
        .colour = {.transfer = TRANSFER_POWER, .exponent = 1},
    };
    memcpy(out->colour.primaries.xy, part->primaries, sizeof part->primaries);
    if (layer.kind < LAYER_MAIN_GREY || part->index > 0 || *layer.channels.prefix)
        APPEND(out->remark, "the picture is taken from %s", layer.description);

    struct samples stored = *out;
    TRY(samples_allocate(out, (uint64_t)part->display.width, (uint64_t)part->display.height));
    TRY(samples_allocate(&stored, (uint64_t)part->data.width, (uint64_t)part->data.height));
    const enum status status = check(exr_read(file.path, &layer.channels, part->data, stored.data));
    // Some renderers leave an alpha channel empty, and no picture is meant to be wholly unseen.
    if (status == STATUS_OK && place(&layer, stored.data, out->data) && *layer.channels.names[3])
        out->alpha = ALPHA_PREMULTIPLIED;
    samples_free(&stored);
    return status;
}
