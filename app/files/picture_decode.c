#include "files/picture_decode.h"

#include <errno.h>
#include <stdlib.h>

#include <stb_image.h>

#include "files/exif.h"
#include "reference/encoding.h"

// sRGB-encoded pixels, as the file orders them: grey, grey and alpha, RGB or RGBA.
struct samples {
    const void *data; // Of uint16_t if they are deep, or else of uint8_t.
    bool is_deep;
    struct extent size;
    uint32_t channels;
    uint32_t max_value;
    struct orientation orientation;
};

static uint32_t sample_at(const struct samples *samples, size_t index)
{
    return samples->is_deep ? ((const uint16_t *)samples->data)[index]
                            : ((const uint8_t *)samples->data)[index];
}

static struct extent upright_size(const struct samples *samples)
{
    const struct extent size = samples->size;
    return samples->orientation.swaps_axes ? (struct extent){size.height, size.width} : size;
}

static size_t upright_index(const struct samples *samples, size_t x, size_t y)
{
    const struct extent size = samples->size;
    if (samples->orientation.mirrors_x)
        x = size.width - 1 - x;
    if (samples->orientation.mirrors_y)
        y = size.height - 1 - y;
    return samples->orientation.swaps_axes ? x * size.height + y : y * size.width + x;
}

static void linearise_pixel(const struct samples *samples, size_t index, const uint16_t *light_of,
                            uint16_t out[4])
{
    const bool has_colour = samples->channels >= 3;
    const bool has_alpha = samples->channels % 2 == 0;
    const size_t first = index * samples->channels;
    for (size_t channel = 0; channel < 3; channel++)
        out[channel] = light_of[sample_at(samples, first + (has_colour ? channel : 0))];
    const uint32_t alpha =
        has_alpha ? sample_at(samples, first + samples->channels - 1) : samples->max_value;
    out[3] = half_from_float((float)alpha / (float)samples->max_value);
}

// Each pixel goes straight to its upright place, so a turn needs no second copy.
static enum status linearise(const struct samples *samples, struct picture *out)
{
    TRY(picture_allocate(upright_size(samples), out));
    uint16_t *light_of = calloc(samples->max_value + 1, sizeof *light_of);
    if (!light_of)
        return FAIL_NO_MEMORY();
    for (uint32_t value = 0; value <= samples->max_value; value++)
        light_of[value] = half_from_float(srgb_decode((float)value / (float)samples->max_value));

    for (size_t y = 0; y < samples->size.height; y++) {
        for (size_t x = 0; x < samples->size.width; x++)
            linearise_pixel(samples, y * samples->size.width + x, light_of,
                            &out->pixels[4 * upright_index(samples, x, y)]);
    }
    free(light_of);
    return STATUS_OK;
}

// stb_image 2.27 reads no PNM that is text, and swaps the bytes of 16-bit samples.
static enum status decode_pnm(struct bytes file, const struct picture_header *header,
                              struct picture *out)
{
    const uint32_t max_value = header->pnm.max_value;
    const size_t count = extent_pixels(header->size) * header->pnm.channels;
    uint16_t *values = calloc(count, sizeof *values);
    if (!values)
        return FAIL_NO_MEMORY();
    struct cursor cursor = {file, header->data_offset};
    for (size_t i = 0; i < count; i++) {
        const uint32_t value = header->pnm.is_text
                                   ? pnm_next_decimal(&cursor)
                                   : cursor_take_big_endian(&cursor, max_value > UINT8_MAX ? 2 : 1);
        values[i] = (uint16_t)(value < max_value ? value : max_value);
    }
    const struct samples samples = {values, .is_deep = true, .size = header->size,
                                    .channels = header->pnm.channels, .max_value = max_value};
    const enum status status = linearise(&samples, out);
    free(values);
    return status;
}

static enum status fail_to_decode(const char *path, enum picture_format format)
{
    if (errno == ENOMEM) // stb_image may take that for damage.
        return FAIL(STATUS_FAILED, "%s: out of memory", path);
    const char *reason = stbi_failure_reason();
    return FAIL(STATUS_BAD_INPUT, "%s: cannot decode this %s file (%s)", path,
                picture_format_name(format), reason && *reason ? reason : "damaged");
}

// In the file's own channels: stb_image cannot make 2 GB, and four of them would get there sooner.
static enum status decode_srgb(const char *path, struct bytes file, enum picture_format format,
                               struct picture *out)
{
    const int size = (int)file.size;
    const bool is_deep = stbi_is_16_bit_from_memory(file.data, size);
    int width = 0;
    int height = 0;
    int channels = 0;
    void *decoded =
        is_deep ? (void *)stbi_load_16_from_memory(file.data, size, &width, &height, &channels, 0)
                : (void *)stbi_load_from_memory(file.data, size, &width, &height, &channels, 0);
    if (!decoded)
        return fail_to_decode(path, format);

    const struct samples samples = {
        .data = decoded,
        .is_deep = is_deep,
        .size = {(uint32_t)width, (uint32_t)height},
        .channels = (uint32_t)channels,
        .max_value = is_deep ? UINT16_MAX : UINT8_MAX,
        .orientation = exif_orientation(file),
    };
    const enum status status = linearise(&samples, out);
    stbi_image_free(decoded);
    return status;
}

static enum status decode_hdr(const char *path, struct bytes file, struct picture *out)
{
    int width = 0;
    int height = 0;
    float *rgb = stbi_loadf_from_memory(file.data, (int)file.size, &width, &height, NULL, 3);
    if (!rgb)
        return fail_to_decode(path, PICTURE_HDR);

    const enum status status =
        picture_allocate((struct extent){(uint32_t)width, (uint32_t)height}, out);
    for (size_t i = 0; status == STATUS_OK && i < extent_pixels(out->size); i++) {
        for (size_t channel = 0; channel < 4; channel++)
            out->pixels[4 * i + channel] = half_from_float(channel < 3 ? rgb[3 * i + channel] : 1);
    }
    stbi_image_free(rgb);
    return status;
}

enum status picture_decode(const char *path, struct bytes file, const struct picture_header *header,
                           struct picture *out)
{
    errno = 0;
    if (header->format == PICTURE_PNM)
        return decode_pnm(file, header, out);
    if (header->format == PICTURE_HDR)
        return decode_hdr(path, file, out);
    return decode_srgb(path, file, header->format, out);
}
