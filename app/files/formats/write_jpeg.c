#include <lcms2.h>

#include "files/formats/formats.h"
#include "files/formats/jpeg_errors.h"

#define QUALITY 95
#define PROFILE_DATE_AT 24

struct profile {
    uint8_t data[4096];
    cmsUInt32Number bytes;
};

// The profile's date is fixed, so that the same run writes the same bytes.
static bool make_srgb_profile(struct profile *out)
{
    static const uint8_t date[12] = {2000 / 256, 2000 % 256, 0, 1, 0, 1};
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    // lcms2 reports the size only when it is called with no buffer.
    const bool is_made = srgb && cmsSaveProfileToMem(srgb, NULL, &out->bytes) &&
                         out->bytes <= sizeof out->data &&
                         cmsSaveProfileToMem(srgb, out->data, &out->bytes);
    cmsCloseProfile(srgb);
    memcpy(out->data + PROFILE_DATE_AT, date, sizeof date);
    return is_made;
}

static enum status encode(struct jpeg_compress_struct *jpeg, struct jpeg_errors *errors,
                          FILE *stream, const struct saved_frame *frame)
{
    struct profile profile;
    if (!make_srgb_profile(&profile))
        return FAIL_NO_MEMORY();
    if (setjmp(errors->way_out) != 0)
        return FAIL(STATUS_FAILED, "%s", errors->message);

    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, stream);
    jpeg->image_width = frame->size.width;
    jpeg->image_height = frame->size.height;
    jpeg->input_components = 4;
    jpeg->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1; // Colour at full size.

    jpeg_start_compress(jpeg, TRUE);
    jpeg_write_icc_profile(jpeg, profile.data, profile.bytes);
    while (jpeg->next_scanline < jpeg->image_height) {
        JSAMPROW row =
            (JSAMPROW)frame->pixels + 4 * (size_t)jpeg->image_width * jpeg->next_scanline;
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
    return STATUS_OK;
}

enum status write_jpeg(FILE *stream, const struct saved_frame *frame)
{
    struct jpeg_errors errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_errors_start(&errors)};
    const enum status status = encode(&jpeg, &errors, stream, frame);
    jpeg_destroy_compress(&jpeg);
    return status;
}
