// Any bytes give either a picture of finite light, or a complaint. These are the formats that Baton
// or stb_image parses, and what Baton reads of a HEIF container and of an EXR.
#include <math.h>

#include "files/formats/exr.h"
#include "files/formats/heif_properties.h"
#include "fuzz.h"
#include "reference/encoding.h"

// A few bytes may rightly claim a huge picture. So that runs stay quick, it finds no memory (ld
// --wrap).
#define MOST_BYTES (1 << 17)

void *real_malloc(size_t bytes) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t bytes) __asm__("__real_calloc");
void *small_malloc(size_t bytes) __asm__("__wrap_malloc");
void *small_calloc(size_t count, size_t bytes) __asm__("__wrap_calloc");

void *small_malloc(size_t bytes)
{
    return bytes <= MOST_BYTES ? real_malloc(bytes) : NULL;
}

void *small_calloc(size_t count, size_t bytes)
{
    return count * bytes <= MOST_BYTES ? real_calloc(count, bytes) : NULL;
}

// OpenEXR is not under test, so it opens nothing. By then Baton has chosen a layer and copied it.
ImfInputFile *open_nothing(const char *path) __asm__("__wrap_ImfOpenInputFile");

ImfInputFile *open_nothing(const char *path)
{
    ensure(path);
    return NULL;
}

static enum status read_samples(struct picture_file file, struct samples *out)
{
    const struct bytes bytes = file.bytes;
    if (HAS_AT(bytes, 0, "BM"))
        return read_bmp(file, out);
    if (HAS_AT(bytes, 0, "GIF8"))
        return read_gif(file, out);
    if (HAS_AT(bytes, 0, "v/1\1"))
        return read_exr(file, out);
    if (HAS_AT(bytes, 0, "#?"))
        return read_radiance(file, out);
    if (HAS_AT(bytes, 0, "PF") || HAS_AT(bytes, 0, "Pf"))
        return read_pfm(file, out);
    if (HAS_AT(bytes, 0, "P"))
        return read_pnm(file, out);
    return looks_like_tga(bytes) ? read_tga(file, out) : FAIL(STATUS_BAD_INPUT, "no picture");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct picture_file file = {.bytes = {data, size}, .path = ""};
    const uint8_t *turns = heif_properties_read(file.bytes).primary.quarter_turns;
    ensure(!turns || (turns >= data && turns < data + size));

    struct samples samples = {0};
    struct picture picture = {0};
    enum status status = read_samples(file, &samples);
    ensure(status != STATUS_OK ||
           samples_check_size(samples.size.width, samples.size.height) == STATUS_OK);
    if (status == STATUS_OK)
        status = samples_to_picture(&samples, &picture);
    ensure((status != STATUS_OK) == failure_is_pending());
    for (size_t i = 0; picture.pixels && i < 4 * extent_pixels(picture.size); i++)
        ensure(isfinite(half_to_float(picture.pixels[i])));
    failure_forget();
    picture_free(&picture);
    samples_free(&samples);
    return 0;
}
