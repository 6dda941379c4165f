// HEIC and AVIF. The picture is turned as the container says, so its EXIF must not turn it again.
#include <math.h>

#include <libheif/heif.h>

#include "files/formats/formats.h"
#include "files/formats/heif_properties.h"
#include "os/files.h"

struct reader {
    struct heif_context *context;
    struct heif_decoding_options *options;
    struct heif_image_handle *handle;
    struct heif_image *image;
};

#define FAIL_OLD_LIBRARY(kind, detail)                                                         \
    FAIL(STATUS_BAD_INPUT,                                                                     \
         "libheif %s cannot decode %s (%s); use a newer libheif, or export it as PNG or JPEG", \
         heif_get_version(), kind, detail)

#define ERROR_IN_LOADING_PLUGIN 11 // Older headers have no name for this code.

static enum status check(struct heif_error error)
{
    if (error.code == heif_error_Ok)
        return STATUS_OK;
    if (error.subcode == heif_suberror_Unsupported_codec ||
        (int)error.code == ERROR_IN_LOADING_PLUGIN)
        return FAIL(
            STATUS_BAD_INPUT,
            "libheif has no decoder for it (%s); install its plug-in, which is libde265 for HEIC "
            "and dav1d for AVIF",
            error.message);
    if (strstr(error.message, "Too many auxiliary image references"))
        return FAIL_OLD_LIBRARY("a photo as iOS 18 saves it", "that takes version 1.18");
    if (error.code == heif_error_Unsupported_feature ||
        error.code == heif_error_Unsupported_filetype ||
        error.subcode == heif_suberror_Security_limit_exceeded)
        return FAIL_OLD_LIBRARY("it", error.message);
    if (error.subcode == heif_suberror_End_of_data)
        return FAIL_DAMAGED(error.message);
    // libheif also reports a feature that is newer than itself as invalid.
    return FAIL(STATUS_BAD_INPUT, "it is truncated or damaged, or else too new for libheif %s (%s)",
                heif_get_version(), error.message);
}

// NULL if there are none. Free the result.
static struct heif_color_profile_nclx *codes_of(const struct reader *reader)
{
    struct heif_color_profile_nclx *codes = NULL;
    // libheif 1.11 crashes if it is asked for a stream's codes that are not there.
    const bool stream_has_codes =
        heif_image_get_color_profile_type(reader->image) == heif_color_profile_type_nclx;
    const bool has_codes =
        heif_image_handle_get_nclx_color_profile(reader->handle, &codes).code == heif_error_Ok ||
        (stream_has_codes &&
         heif_image_get_nclx_color_profile(reader->image, &codes).code == heif_error_Ok);
    return has_codes ? codes : NULL;
}

// A file may have both codes and a profile. The profile wins, except for HDR, which it cannot hold.
static enum status read_colour(const struct reader *reader, struct samples *out)
{
    struct heif_color_profile_nclx *codes = codes_of(reader);
    if (codes) {
        out->colour =
            colour_tag_from_codes(codes->color_primaries, codes->transfer_characteristics);
        heif_nclx_color_profile_free(codes);
    }
    const size_t bytes = heif_image_handle_get_raw_color_profile_size(reader->handle);
    if (bytes == 0 || out->colour.transfer == TRANSFER_PQ || out->colour.transfer == TRANSFER_HLG)
        return STATUS_OK;
    TRY(samples_keep_profile(out, NULL, bytes));
    return check(
        heif_image_handle_get_raw_color_profile(reader->handle, (void *)out->colour.profile.data));
}

static bool is_narrow_range(const struct reader *reader)
{
    struct heif_color_profile_nclx *codes = codes_of(reader);
    const bool is_narrow = codes && !codes->full_range_flag;
    if (codes)
        heif_nclx_color_profile_free(codes);
    return is_narrow;
}

static enum status allocate_for(const struct heif_image *image, enum heif_channel plane,
                                struct samples *out)
{
    return samples_allocate(out, (uint32_t)heif_image_get_width(image, plane),
                            (uint32_t)heif_image_get_height(image, plane));
}

// Copies a plane into one channel of 16-bit samples. In 8 bits, a narrow range runs from 16 to 235.
static enum status copy_plane(const struct heif_image *image, enum heif_channel plane,
                              bool is_narrow, const struct samples *out, size_t channel)
{
    const int bits = heif_image_get_bits_per_pixel_range(image, plane);
    int stride = 0;
    const uint8_t *row = heif_image_get_plane_readonly(image, plane, &stride);
    if (!row || bits < 8 || bits > 16 ||
        heif_image_get_width(image, plane) < (int)out->size.width ||
        heif_image_get_height(image, plane) < (int)out->size.height)
        return FAIL_UNSUPPORTED("a grey picture with planes such as these");
    const float black = (float)(is_narrow ? 16 << (bits - 8) : 0);
    const float white = (float)(is_narrow ? 235 << (bits - 8) : (1 << bits) - 1);
    for (size_t y = 0; y < out->size.height; y++, row += stride) {
        uint16_t *to = (uint16_t *)samples_row(out, y) + channel;
        for (size_t x = 0; x < out->size.width; x++) {
            const float value = (float)(bits > 8 ? ((const uint16_t *)row)[x] : row[x]);
            const float share = fminf(fmaxf((value - black) / (white - black), 0), 1);
            to[x * out->channels] = (uint16_t)lrintf(share * UINT16_MAX);
        }
    }
    return STATUS_OK;
}

// libheif ignores a narrow range when it makes RGB of grey, so such a picture is read here. For any
// other picture, reader->image is left NULL.
static enum status read_if_narrow_grey(struct reader *reader, bool has_alpha, struct samples *out)
{
    TRY(check(heif_decode_image(reader->handle, &reader->image, heif_colorspace_undefined,
                                heif_chroma_undefined, reader->options)));
    if (heif_image_get_chroma_format(reader->image) != heif_chroma_monochrome ||
        !is_narrow_range(reader)) {
        heif_image_release(reader->image);
        reader->image = NULL;
        return STATUS_OK;
    }
    out->type = SAMPLE_16;
    samples_set_channels(out, 1 + has_alpha);
    TRY(allocate_for(reader->image, heif_channel_Y, out));
    TRY(copy_plane(reader->image, heif_channel_Y, true, out, 0));
    return has_alpha ? copy_plane(reader->image, heif_channel_Alpha, false, out, 1) : STATUS_OK;
}

static enum status read_as_rgb(struct reader *reader, bool is_deep, bool has_alpha,
                               struct samples *out)
{
    const enum heif_chroma layouts[2][2] = {
        {heif_chroma_interleaved_RGB, heif_chroma_interleaved_RGBA},
        {heif_chroma_interleaved_RRGGBB_LE, heif_chroma_interleaved_RRGGBBAA_LE},
    };
    TRY(check(heif_decode_image(reader->handle, &reader->image, heif_colorspace_RGB,
                                layouts[is_deep][has_alpha], reader->options)));

    const struct heif_image *image = reader->image;
    const enum heif_channel all = heif_channel_interleaved;
    out->type = is_deep ? SAMPLE_16 : SAMPLE_8;
    out->max_value = (1u << heif_image_get_bits_per_pixel_range(image, all)) - 1;
    samples_set_channels(out, 3 + has_alpha);
    TRY(allocate_for(image, all, out));
    int stride = 0;
    const uint8_t *rows = heif_image_get_plane_readonly(image, all, &stride);
    for (size_t y = 0; y < out->size.height; y++)
        memcpy(samples_row(out, y), rows + y * (size_t)stride,
               out->size.width * samples_pixel_bytes(out));
    return STATUS_OK;
}

// Many encoders put a turn on the colours alone, and libheif then leaves the alpha unturned. If
// their shapes then differ, an old libheif drops the alpha. So this hides the turn from libheif.
static enum status hide_turn(const struct heif_item *primary)
{
    if (primary->is_cropped)
        return FAIL_UNSUPPORTED("a picture that is cropped and turned without its alpha");
    return !primary->quarter_turns || os_change_mapped_byte(primary->quarter_turns, 0)
               ? STATUS_OK
               : FAIL_NO_MEMORY();
}

static enum status decode(struct reader *reader, struct bytes file, struct samples *out)
{
    const struct heif_properties says = heif_properties_read(file);
    const struct heif_item *primary = &says.primary;
    const bool alpha_lacks_turn = says.has_alpha && !says.has_turned_alpha &&
                                  (primary->quarter_turns || primary->is_mirrored);
    if (alpha_lacks_turn)
        TRY(hide_turn(primary));
    TRY(check(
        heif_context_read_from_memory_without_copy(reader->context, file.data, file.size, NULL)));
    TRY(check(heif_context_get_primary_image_handle(reader->context, &reader->handle)));
    TRY(samples_check_size((uint32_t)heif_image_handle_get_width(reader->handle),
                           (uint32_t)heif_image_handle_get_height(reader->handle)));
    const bool is_deep = heif_image_handle_get_luma_bits_per_pixel(reader->handle) > 8;
    const bool has_alpha = heif_image_handle_has_alpha_channel(reader->handle);

    // Such pictures are read as stored, and Baton turns them. An old libheif mirrors only 8 bits.
    if (alpha_lacks_turn ||
        (is_deep && primary->is_mirrored && !primary->is_cropped && !has_alpha)) {
        reader->options->ignore_transformations = true;
        out->orientation = primary->orientation;
    }
    if (says.may_be_grey)
        TRY(read_if_narrow_grey(reader, has_alpha, out));
    if (!reader->image)
        TRY(read_as_rgb(reader, is_deep, has_alpha, out));
#if LIBHEIF_NUMERIC_VERSION >= 0x010c0000
    if (has_alpha && heif_image_handle_is_premultiplied_alpha(reader->handle))
        out->alpha = ALPHA_PREMULTIPLIED;
#endif
    return read_colour(reader, out);
}

enum status read_heif(struct picture_file file, struct samples *out)
{
    struct reader reader = {.context = heif_context_alloc(),
                            .options = heif_decoding_options_alloc()};
    const enum status status =
        reader.context && reader.options ? decode(&reader, file.bytes, out) : FAIL_NO_MEMORY();
    heif_image_release(reader.image);
    heif_image_handle_release(reader.handle);
    heif_decoding_options_free(reader.options);
    heif_context_free(reader.context);
    return status;
}
