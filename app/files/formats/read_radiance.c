// stb_image takes only one spelling of the header and ignores what it says of colour, so the header
// is read here, and stb_image is given a clean one.
#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "files/formats/formats.h"

static struct phrase next_line(struct cursor *cursor)
{
    const struct bytes taken = cursor_take_until(cursor, '\n');
    struct phrase line = {0};
    for (size_t i = 0, length = 0; i < taken.size && length + 1 < sizeof line.text; i++) {
        if (taken.data[i] != '\r')
            line.text[length++] = (char)(taken.data[i] ? taken.data[i] : ' ');
    }
    return line;
}

// Gives whether the line is `name`, followed by that many numbers.
static bool read_numbers(const char *line, const char *name, float *numbers, int count)
{
    if (!starts_with(line, name))
        return false;
    const char *at = line + strlen(name);
    for (int i = 0; i < count; i++) {
        char *end = NULL;
        numbers[i] = strtof(at, &end);
        if (end == at || !isfinite(numbers[i]))
            return false;
        at = end;
    }
    return true;
}

// EXPOSURE and COLORCORR are factors already applied to the pixels. Several of them accumulate.
static void read_colour(const char *line, struct colour_tag *colour)
{
    struct primaries primaries;
    float factors[3];
    if (read_numbers(line, "PRIMARIES=", primaries.xy, COUNT_OF(primaries.xy)))
        colour->primaries = primaries;
    const bool is_exposure = read_numbers(line, "EXPOSURE=", factors, 1);
    if (!is_exposure && !read_numbers(line, "COLORCORR=", factors, 3))
        return;
    for (int i = 0; i < 3; i++) {
        const float factor = factors[is_exposure ? 0 : i];
        colour->stops[i] -= factor > 0 ? log2f(factor) : 0;
    }
}

// Each of a row's four channels is a series of runs and literal stretches.
static bool skip_row(struct cursor *cursor, uint32_t width)
{
    if (cursor_take_big_endian(cursor, 4) != (0x02020000 | width))
        return false;
    for (int channel = 0; channel < 4; channel++) {
        for (uint32_t done = 0; done < width;) {
            const uint8_t code = cursor_take(cursor);
            const uint32_t count = code > 128 ? code - 128u : code;
            if (count == 0 || count > width - done)
                return false;
            cursor->at += code > 128 ? 1 : count;
            done += count;
        }
    }
    return cursor_has(cursor, 0);
}

static bool has_pixels(struct cursor cursor, struct extent size)
{
    if (size.width < 8 || big_endian_at(cursor.file, cursor.at, 3) >> 7 != 0x020200 >> 7)
        return cursor_has(&cursor, extent_pixels(size) * 4);
    for (uint32_t row = 0; row < size.height; row++) {
        if (!skip_row(&cursor, size.width))
            return false;
    }
    return true;
}

enum status read_radiance(struct picture_file file, struct samples *out)
{
    struct cursor cursor = {file.bytes, 0};
    *out = (struct samples){.type = SAMPLE_FLOAT,
                            .is_scene_light = true,
                            .pixel_aspect = 1,
                            .colour = {.transfer = TRANSFER_POWER, .exponent = 1}};
    for (struct phrase line; *(line = next_line(&cursor)).text;) {
        if (starts_with(line.text, "FORMAT=32-bit_rle_xyze"))
            return FAIL_UNSUPPORTED("a Radiance file in XYZE");
        read_colour(line.text, &out->colour);
        float tallness; // A pixel's height over its width. Several of them multiply.
        if (read_numbers(line.text, "PIXASPECT=", &tallness, 1) && tallness > 0)
            out->pixel_aspect /= tallness;
    }

    // Such as "-Y 512 +X 1024": the rows' direction and number, and then the same along a row.
    const struct phrase axes = next_line(&cursor);
    char *across = NULL;
    const uint64_t height = strtoull(axes.text + 2, &across, 10);
    across += strspn(across, " ");
    const uint64_t width = strlen(across) > 2 ? strtoull(across + 2, NULL, 10) : 0;
    TRY(samples_check_size(width, height));
    if (!starts_with(axes.text, "-Y") || !starts_with(across, "+X"))
        return FAIL_UNSUPPORTED("a Radiance file that is not in -Y +X order");
    if (!has_pixels(cursor, (struct extent){(uint32_t)width, (uint32_t)height}))
        return FAIL_CUT_SHORT();

    const struct phrase header =
        phrase("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n", (int)height, (int)width);
    return read_with_stb((struct bytes){(const uint8_t *)header.text, strlen(header.text)},
                         bytes_from(file.bytes, cursor.at), out);
}
