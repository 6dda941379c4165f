// HEIC and AVIF. libheif turns the picture as the container says, so its EXIF must not turn it
// again.
#include <libheif/heif.h>

#include "files/formats/formats.h"

struct reader {
    struct heif_context *context;
    struct heif_image_handle *handle;
    struct heif_image *image;
};

static enum status check(struct heif_error error)
{
    if (error.code == heif_error_Unsupported_feature ||
        error.code == heif_error_Unsupported_filetype ||
        error.subcode == heif_suberror_Security_limit_exceeded)
        return FAIL(STATUS_BAD_INPUT, "this libheif cannot decode it (%s)", error.message);
    return error.code == heif_error_Ok ? STATUS_OK : FAIL_DAMAGED(error.message);
}

// A file may have both tags. A profile cannot describe HDR, and otherwise comes first.
static enum status read_colour(const struct reader *reader, struct samples *out)
{
    struct heif_color_profile_nclx *codes = NULL;
    // libheif 1.11 crashes if it is asked for a stream's codes that are not there.
    const bool stream_has_codes =
        heif_image_get_color_profile_type(reader->image) == heif_color_profile_type_nclx;
    if (heif_image_handle_get_nclx_color_profile(reader->handle, &codes).code == heif_error_Ok ||
        (stream_has_codes &&
         heif_image_get_nclx_color_profile(reader->image, &codes).code == heif_error_Ok)) {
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

static enum status decode(struct reader *reader, struct bytes file, struct samples *out)
{
    TRY(check(
        heif_context_read_from_memory_without_copy(reader->context, file.data, file.size, NULL)));
    TRY(check(heif_context_get_primary_image_handle(reader->context, &reader->handle)));
    TRY(samples_check_size((uint32_t)heif_image_handle_get_width(reader->handle),
                           (uint32_t)heif_image_handle_get_height(reader->handle)));

    const bool is_deep = heif_image_handle_get_luma_bits_per_pixel(reader->handle) > 8;
    const bool has_alpha = heif_image_handle_has_alpha_channel(reader->handle);
    const enum heif_chroma layouts[2][2] = {
        {heif_chroma_interleaved_RGB, heif_chroma_interleaved_RGBA},
        {heif_chroma_interleaved_RRGGBB_LE, heif_chroma_interleaved_RRGGBBAA_LE},
    };
    TRY(check(heif_decode_image(reader->handle, &reader->image, heif_colorspace_RGB,
                                layouts[is_deep][has_alpha], NULL)));

    const struct heif_image *image = reader->image;
    const enum heif_channel all = heif_channel_interleaved;
    out->type = is_deep ? SAMPLE_16 : SAMPLE_8;
    out->max_value = (1u << heif_image_get_bits_per_pixel_range(image, all)) - 1;
    samples_set_channels(out, 3 + has_alpha);
#if LIBHEIF_NUMERIC_VERSION >= 0x010c0000
    if (has_alpha && heif_image_handle_is_premultiplied_alpha(reader->handle))
        out->alpha = ALPHA_PREMULTIPLIED;
#endif
    TRY(samples_allocate(out, (uint32_t)heif_image_get_width(image, all),
                         (uint32_t)heif_image_get_height(image, all)));
    int stride = 0;
    const uint8_t *rows = heif_image_get_plane_readonly(image, all, &stride);
    for (size_t y = 0; y < out->size.height; y++)
        memcpy(samples_row(out, y), rows + y * (size_t)stride,
               out->size.width * samples_pixel_bytes(out));
    return read_colour(reader, out);
}

enum status read_heif(struct picture_file file, struct samples *out)
{
    struct reader reader = {.context = heif_context_alloc()};
    const enum status status = reader.context ? decode(&reader, file.bytes, out) : FAIL_NO_MEMORY();
    heif_image_release(reader.image);
    heif_image_handle_release(reader.handle);
    heif_context_free(reader.context);
    return status;
}
