#include "files/formats/exr.h"
#include "reference/encoding.h"

static enum status encode(const char *path, const struct saved_frame *frame)
{
    ImfHeader *header = ImfNewHeader(); // The default compression is ZIP.
    if (!header)
        return FAIL_NO_MEMORY();
    const int width = (int)frame->size.width, height = (int)frame->size.height;
    ImfHeaderSetDisplayWindow(header, 0, 0, width - 1, height - 1);
    ImfHeaderSetDataWindow(header, 0, 0, width - 1, height - 1);
    ImfOutputFile *file =
        ImfOpenOutputFile(path, header, frame->has_transparency ? IMF_WRITE_RGBA : IMF_WRITE_RGB);
    ImfDeleteHeader(header);
    ImfHalf row[4 * MAX_SIDE] = {0};
    bool is_written = file && ImfOutputSetFrameBuffer(file, (const ImfRgba *)row, 1, 0);
    // EXR holds premultiplied colours, so straight ones are multiplied by their alpha.
    const bool is_straight = frame->has_transparency && !frame->is_premultiplied;
    for (size_t y = 0; is_written && y < frame->size.height; y++) {
        const uint16_t *in = (const uint16_t *)frame->pixels + 4 * y * frame->size.width;
        for (int i = 0; i < 4 * width; i++)
            row[i] = is_straight && i % 4 < 3
                         ? half_from_float(half_to_float(in[i]) * half_to_float(in[i | 3]))
                         : in[i];
        is_written = ImfOutputWritePixels(file, 1);
    }
    is_written &= file && ImfCloseOutputFile(file);
    return is_written ? STATUS_OK : FAIL(STATUS_FAILED, "%s", ImfErrorMessage());
}

// OpenEXR cannot set chromaticities, nor tell if its last block was written. This copy does both.
static enum status copy_with_chromaticities(FILE *stream, struct mapped_file *file)
{
    static const char attribute[] = "chromaticities\0chromaticities\0\x20\0\0";
    TRY(mapped_file_map(file));
    struct exr_part part;
    TRY(exr_choose_layer(file->bytes, &part, &(struct samples){0}));
    const struct bytes channels = exr_value(&part, "channels"); // The first attribute.
    fwrite(file->bytes.data, 1, (size_t)(channels.data - file->bytes.data) + channels.size, stream);
    fwrite(attribute, 1, sizeof attribute, stream);
    fwrite(&rec709_primaries, 1, sizeof rec709_primaries, stream);
    return exr_copy_after_channels(stream, &part);
}

enum status write_exr(FILE *stream, const struct saved_frame *frame)
{
    struct mapped_file file = {0};
    TRY(mapped_file_create_temporary(&file));
    enum status status = encode(file.path, frame);
    if (status == STATUS_OK && copy_with_chromaticities(stream, &file) != STATUS_OK) {
        failure_forget(); // The recorded failure would call the file damaged.
        status = EXR_FAIL_NO_ROOM();
    }
    mapped_file_close(&file);
    return status;
}

enum status check_has_exr(void)
{
    return STATUS_OK;
}
