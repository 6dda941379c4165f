#include <ImfCRgbaFile.h>

#include "files/formats/formats.h"
#include "files/formats/mapped_file.h"
#include "reference/encoding.h"

// This API cannot set chromaticities. So it is given a string that takes as many bytes in the
// header, and the real attribute is copied over that.
#define PLACEHOLDER_NAME "chromaticitie_"
#define PLACEHOLDER_VALUE "0123456789012345678901234567890123456789"
static const char attribute_start[] = "chromaticities\0chromaticities\0\x20\0\0";
_Static_assert(sizeof PLACEHOLDER_NAME + sizeof "string" + 4 + sizeof PLACEHOLDER_VALUE - 1 ==
                   sizeof attribute_start + sizeof rec709_primaries,
               "the placeholder is as long as the attribute");

// EXR's colours are premultiplied.
static bool write_rows(ImfOutputFile *file, const struct saved_frame *frame)
{
    ImfHalf row[4 * MAX_SIDE] = {0};
    const size_t count = 4 * (size_t)frame->size.width;
    bool is_written = ImfOutputSetFrameBuffer(file, (const ImfRgba *)row, 1, 0);
    for (size_t y = 0; is_written && y < frame->size.height; y++) {
        const uint16_t *in = (const uint16_t *)frame->pixels + y * count;
        for (size_t i = 0; i < count; i++)
            row[i] = i % 4 == 3 || frame->is_premultiplied
                         ? in[i]
                         : half_from_float(half_to_float(in[i]) * half_to_float(in[i | 3]));
        is_written = ImfOutputWritePixels(file, 1);
    }
    return is_written;
}

// Closing a file does not tell if its last block could not be written.
static bool has_row(const char *path, int y)
{
    ImfRgba row[MAX_SIDE];
    ImfInputFile *file = ImfOpenInputFile(path);
    const bool is_read =
        file && ImfInputSetFrameBuffer(file, row, 1, 0) && ImfInputReadPixels(file, y, y);
    if (file)
        ImfCloseInputFile(file);
    return is_read;
}

static enum status encode(const char *path, const struct saved_frame *frame)
{
    ImfHeader *header = ImfNewHeader();
    if (!header)
        return FAIL_NO_MEMORY();
    const int right = (int)frame->size.width - 1;
    const int bottom = (int)frame->size.height - 1;
    ImfHeaderSetDisplayWindow(header, 0, 0, right, bottom);
    ImfHeaderSetDataWindow(header, 0, 0, right, bottom);
    ImfHeaderSetCompression(header, IMF_ZIP_COMPRESSION);
    ImfOutputFile *file =
        ImfHeaderSetStringAttribute(header, PLACEHOLDER_NAME, PLACEHOLDER_VALUE)
            ? ImfOpenOutputFile(path, header,
                                frame->has_transparency ? IMF_WRITE_RGBA : IMF_WRITE_RGB)
            : NULL;
    bool is_written = file && write_rows(file, frame);
    is_written &= file && ImfCloseOutputFile(file);
    ImfDeleteHeader(header);
    if (!is_written)
        return FAIL(STATUS_FAILED, "%s", ImfErrorMessage());
    return has_row(path, bottom) ? STATUS_OK
                                 : FAIL(STATUS_FAILED, "there was no room for a temporary copy");
}

static void copy_with_chromaticities(FILE *stream, struct bytes file)
{
    size_t at = 0;
    while (at < file.size && !HAS_AT(file, at, PLACEHOLDER_NAME))
        at++;
    const struct bytes rest =
        bytes_from(file, at + sizeof attribute_start + sizeof rec709_primaries);
    fwrite(file.data, 1, at, stream);
    fwrite(attribute_start, 1, sizeof attribute_start, stream);
    fwrite(&rec709_primaries, 1, sizeof rec709_primaries, stream);
    fwrite(rest.data, 1, rest.size, stream);
}

// The library writes only to a file that it opens itself.
enum status write_exr(FILE *stream, const struct saved_frame *frame)
{
    struct mapped_file file = {0};
    enum status status = mapped_file_create(&file);
    if (status == STATUS_OK)
        status = encode(file.path, frame);
    if (status == STATUS_OK)
        status = mapped_file_map(&file);
    if (status == STATUS_OK)
        copy_with_chromaticities(stream, file.bytes);
    mapped_file_close(&file);
    return status;
}
