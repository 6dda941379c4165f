// The formats whose libraries the build for Windows lacks.
#include "files/formats/formats.h"

#define FAIL_LEFT_OUT(formats) \
    FAIL(STATUS_BAD_INPUT, "Baton for Windows is built without " formats "; use PNG or TIFF")

enum status read_heif(struct picture_file file, struct samples *out)
{
    (void)file, (void)out;
    return FAIL_LEFT_OUT("HEIC and AVIF");
}

enum status read_exr(struct picture_file file, struct samples *out)
{
    (void)file, (void)out;
    return FAIL_LEFT_OUT("EXR");
}

enum status check_has_exr(void)
{
    return FAIL(STATUS_BAD_INPUT, "Baton for Windows is built without EXR; use .png or .jpg");
}

enum status write_exr(FILE *stream, const struct saved_frame *frame)
{
    (void)stream, (void)frame;
    return check_has_exr();
}
