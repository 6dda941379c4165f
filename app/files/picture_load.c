#include "files/picture_load.h"

#include "files/formats/formats.h"
#include "files/formats/mapped_file.h"

#define SIGNATURE(offset, literal) offset, literal, sizeof(literal) - 1

// The first match counts. Formats with no reader are common ones, listed to be refused by name.
static const struct format {
    size_t offset;
    const char *signature;
    size_t length;
    const char *name;
    enum status (*read)(struct picture_file file, struct samples *out);
} formats[] = {
    {SIGNATURE(0, "\x89PNG"), "PNG", read_png},
    {SIGNATURE(0, "\xff\xd8"), "JPEG", read_jpeg},
    {SIGNATURE(8, "WEBP"), "WebP", read_webp},
    {SIGNATURE(4, "ftypavi"), "AVIF", read_heif},
    {SIGNATURE(4, "ftyphe"), "HEIC", read_heif},
    {SIGNATURE(4, "ftypmif"), "HEIF", read_heif},
    {SIGNATURE(4, "ftypmsf1"), "HEIF", read_heif},
    {SIGNATURE(0, "II*\0"), "TIFF", read_tiff},
    {SIGNATURE(0, "MM\0*"), "TIFF", read_tiff},
    {SIGNATURE(0, "II+\0"), "TIFF", read_tiff},
    {SIGNATURE(0, "MM\0+"), "TIFF", read_tiff},
    {SIGNATURE(0, "v/1\x01"), "EXR", read_exr},
    {SIGNATURE(0, "#?"), "Radiance", read_radiance},
    {SIGNATURE(0, "BM"), "BMP", read_bmp},
    {SIGNATURE(0, "P2"), "PGM", read_pnm},
    {SIGNATURE(0, "P5"), "PGM", read_pnm},
    {SIGNATURE(0, "P3"), "PPM", read_pnm},
    {SIGNATURE(0, "P6"), "PPM", read_pnm},
    {SIGNATURE(0, "PF"), "PFM", read_pfm},
    {SIGNATURE(0, "Pf"), "PFM", read_pfm},
    {SIGNATURE(0, "GIF8"), "GIF", read_gif},
    {SIGNATURE(0, "\xff\x0a"), "JPEG XL", NULL},
    {SIGNATURE(4, "JXL \r\n"), "JPEG XL", NULL},
    {SIGNATURE(4, "jP  \r\n"), "JPEG 2000", NULL},
    {SIGNATURE(0, "8BPS"), "Photoshop", NULL},
    {SIGNATURE(0, "DDS "), "DDS", NULL},
    {SIGNATURE(0, "P1\n"), "PBM", NULL},
    {SIGNATURE(0, "P4\n"), "PBM", NULL},
    {SIGNATURE(0, "P7\n"), "PAM", NULL},
};

static const struct format *format_of(struct bytes file)
{
    static const struct format tga = {.name = "TGA", .read = read_tga};
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++) {
        if (bytes_match(file, format->offset, format->signature, format->length))
            return format;
    }
    return looks_like_tga(file) ? &tga : NULL;
}

static enum status check_format(struct bytes start)
{
    const struct format *format = format_of(start);
    if (!format)
        return FAIL(STATUS_BAD_INPUT, "not a " PICTURE_FORMATS " picture");
    if (!format->read)
        return FAIL(STATUS_BAD_INPUT, "%s files cannot be read; export this one as PNG or EXR",
                    format->name);
    return STATUS_OK;
}

static enum status read_samples(const char *name, enum float_meaning floats,
                                struct mapped_file *file, struct samples *out)
{
    TRY(mapped_file_open(file, name, check_format));
    TRY(check_format(file->bytes));
    const struct format *format = format_of(file->bytes);
    const enum status status =
        format->read((struct picture_file){file->bytes, file->path, floats}, out);
    return status == STATUS_OK ? status
                               : FAIL_WITHIN(status, "cannot read this %s file", format->name);
}

enum status picture_load(const char *name, enum float_meaning floats, struct picture *out)
{
    *out = (struct picture){0};
    struct mapped_file file = {0};
    struct samples samples = {0};
    enum status status = read_samples(name, floats, &file, &samples);
    mapped_file_close(&file);
    if (status == STATUS_OK)
        status = samples_to_picture(&samples, out);
    if (status == STATUS_OK && samples.colour.is_unreadable)
        notice("%s: its colour profile cannot be used, so its colours are taken for sRGB", name);
    if (status == STATUS_OK && *samples.remark)
        notice("%s: %s", name, samples.remark);
    samples_free(&samples);
    return status == STATUS_OK ? status : FAIL_WITHIN(status, "%s", name);
}
