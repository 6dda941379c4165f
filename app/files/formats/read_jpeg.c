#include "files/formats/formats.h"
#include "files/formats/jpeg_errors.h"

#define EXIF_MARKER (JPEG_APP0 + 1)
#define PROFILE_MARKER (JPEG_APP0 + 2)

struct reader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_errors errors;
    struct samples *out;
    bool lacks_end_marker;
};

// libjpeg gives no more than a warning when it makes pixels up, so those warnings become errors.
// The others are let pass, since real cameras write files that cause them.
static void on_message(j_common_ptr jpeg, int level)
{
    struct reader *reader = jpeg->client_data;
    const int code = level < 0 ? jpeg->err->msg_code : 0;
    reader->lacks_end_marker |= code == JWRN_JPEG_EOF;
    reader->out->colour.is_unreadable |= code == JWRN_BOGUS_ICC;
    if (code == JWRN_HIT_MARKER || code == JWRN_MUST_RESYNC || code == JWRN_HUFF_BAD_CODE ||
        code == JWRN_ARITH_BAD_CODE)
        jpeg_give_up(jpeg);
}

// A file cut between two scans gives no warning, nor does any cut in arithmetic coding.
static bool has_every_scan(const struct jpeg_decompress_struct *jpeg)
{
    bool has_all = !jpeg->arith_code;
    for (int component = 0; component < jpeg->num_components; component++) {
        has_all &= jpeg->comp_info[component].quant_table != NULL;
        for (int i = 0; jpeg->coef_bits && i < DCTSIZE2; i++)
            has_all &= jpeg->coef_bits[component][i] == 0;
    }
    return has_all;
}

static void read_markers(struct jpeg_decompress_struct *jpeg, struct samples *out)
{
    JOCTET *profile = NULL;
    unsigned bytes = 0;
    if (jpeg_read_icc_profile(jpeg, &profile, &bytes))
        out->colour.profile = (struct bytes){profile, bytes};
    // XMP has the same marker as EXIF.
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
        const struct bytes data = {marker->data, marker->data_length};
        if (marker->marker == EXIF_MARKER && HAS_AT(data, 0, EXIF_PREFIX)) {
            out->orientation = exif_orientation(data);
            return;
        }
    }
}

static enum status decode(struct reader *reader, struct bytes file, struct samples *out)
{
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file.data, file.size);
    jpeg_save_markers(jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_save_markers(jpeg, PROFILE_MARKER, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return FAIL_UNSUPPORTED("a JPEG that is not grey, colour or CMYK");
    out->model = out->channels = (uint32_t)jpeg->num_components;
    out->is_inverted = out->model == MODEL_CMYK; // Photoshop inverts it, so all writers do.
    TRY(samples_allocate(out, jpeg->image_width, jpeg->image_height));
    read_markers(jpeg, out);

    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height)
        jpeg_read_scanlines(jpeg, &(JSAMPROW){samples_row(out, jpeg->output_scanline)}, 1);
    return reader->lacks_end_marker && !has_every_scan(jpeg) ? FAIL_CUT_SHORT() : STATUS_OK;
}

static enum status try_to_decode(struct reader *reader, struct bytes file)
{
    if (setjmp(reader->errors.way_out) == 0)
        return decode(reader, file, reader->out);
    switch (reader->errors.manager.msg_code) {
    case JERR_OUT_OF_MEMORY:
        return FAIL_NO_MEMORY();
    case JERR_IMAGE_TOO_BIG:
        return samples_check_size(reader->jpeg.image_width, reader->jpeg.image_height);
    case JERR_SOF_UNSUPPORTED:
        return FAIL_UNSUPPORTED("a lossless or hierarchical JPEG");
    case JERR_BAD_PRECISION:
        return reader->lacks_end_marker ? FAIL_CUT_SHORT()
                                        : FAIL_UNSUPPORTED("a JPEG that is not 8-bit");
    default:
        return FAIL_DAMAGED(reader->errors.message);
    }
}

enum status read_jpeg(struct picture_file file, struct samples *out)
{
    struct reader reader = {.jpeg.client_data = &reader, .out = out};
    reader.jpeg.err = jpeg_errors_start(&reader.errors);
    reader.jpeg.err->emit_message = on_message;
    const enum status status = try_to_decode(&reader, file.bytes);
    jpeg_destroy_decompress(&reader.jpeg);
    return status;
}
