#include "files/picture_load.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <stb_image.h>

#include "files/picture_format.h"
#include "reference/encoding.h"

#define MAX_FILE_BYTES ((size_t)INT_MAX) // stb_image counts in int.
#define FIRST_READ_BYTES 65536

struct source {
    const char *path;
    uint8_t *buffer;
    struct bytes file;
    enum picture_format format;
};

// Reads on until the end, so that a pipe works too. Stops early at what is no picture.
static enum status read_stream(FILE *stream, struct source *source)
{
    for (size_t capacity = FIRST_READ_BYTES;; capacity *= 2) {
        uint8_t *grown = realloc(source->buffer, capacity);
        if (!grown)
            return FAIL_NO_MEMORY();
        source->file.data = source->buffer = grown;
        source->file.size +=
            fread(grown + source->file.size, 1, capacity - source->file.size, stream);
        if (ferror(stream))
            return FAIL(STATUS_BAD_INPUT, "%s: %s", source->path, strerror(errno));
        if (source->file.size == 0)
            return FAIL(STATUS_BAD_INPUT, "%s: the file is empty", source->path);
        if (source->file.size > MAX_FILE_BYTES)
            return FAIL(STATUS_BAD_INPUT, "%s: the file is over 2 GB", source->path);

        source->format = picture_format_of(source->file);
        if (source->format == PICTURE_UNKNOWN)
            return FAIL(STATUS_BAD_INPUT,
                        "%s: not a PNG, JPEG, BMP, TGA, binary PPM or PGM, or Radiance HDR picture",
                        source->path);
        if (source->file.size < capacity)
            return STATUS_OK;
    }
}

static enum status read_file(struct source *source)
{
    FILE *stream = fopen(source->path, "rb");
    if (!stream)
        return FAIL(STATUS_BAD_INPUT, "%s: %s", source->path, strerror(errno));
    const enum status status = read_stream(stream, source);
    fclose(stream);
    return status;
}

static enum status fail_to_decode(const struct source *source)
{
    const char *reason = stbi_failure_reason();
    return FAIL(STATUS_BAD_INPUT, "%s: cannot decode this %s file (%s)", source->path,
                picture_format_name(source->format), reason && *reason ? reason : "damaged");
}

// From the header alone; 0x0 if that cannot be read.
static struct extent declared_size(const struct source *source)
{
    struct pnm_header header;
    if (source->format == PICTURE_PNM)
        return pnm_read_header(source->file, &header) ? (struct extent){header.width, header.height}
                                                      : (struct extent){0};
    int width = 0;
    int height = 0;
    if (!stbi_info_from_memory(source->file.data, (int)source->file.size, &width, &height, NULL))
        return (struct extent){0};
    return (struct extent){(uint32_t)width, (uint32_t)labs(height)};
}

static enum status check_before_decoding(const struct source *source)
{
    const struct extent size = declared_size(source);
    if (size.width > MAX_SIDE || size.height > MAX_SIDE)
        return FAIL(STATUS_BAD_INPUT, "%s: %ux%u is beyond the limit of %d pixels a side",
                    source->path, size.width, size.height, MAX_SIDE);
    const char *variant = picture_unreadable_variant(source->file, source->format);
    if (variant)
        return FAIL(STATUS_BAD_INPUT, "%s: %s cannot be read; convert it to PNG", source->path,
                    variant);
    if (!picture_is_complete(source->file, source->format))
        return FAIL(STATUS_BAD_INPUT, "%s: the %s file is truncated or damaged", source->path,
                    picture_format_name(source->format));
    return STATUS_OK;
}

static enum status allocate(const struct source *source, int width, int height, struct picture *out)
{
    if (width <= 0 || height <= 0)
        return FAIL(STATUS_BAD_INPUT, "%s: the picture has no pixels", source->path);
    out->size = (struct extent){(uint32_t)width, (uint32_t)height};
    out->pixels = calloc(extent_pixels(out->size), 4 * sizeof *out->pixels);
    return out->pixels ? STATUS_OK : FAIL_NO_MEMORY();
}

// sRGB-encoded pixels: grey, grey and alpha, RGB or RGBA.
struct samples {
    const uint8_t *data;
    uint32_t channels;
    uint32_t max_value;
    bool is_big_endian; // Else native, where a sample has two bytes.
};

static uint32_t sample_at(const struct samples *samples, size_t index)
{
    uint16_t value = samples->data[index];
    if (samples->max_value > UINT8_MAX) {
        const uint8_t *pair = &samples->data[2 * index];
        if (samples->is_big_endian)
            value = (uint16_t)(pair[0] << 8 | pair[1]);
        else
            memcpy(&value, pair, sizeof value);
    }
    return value < samples->max_value ? value : samples->max_value;
}

static enum status linearise(const struct samples *samples, struct picture *picture)
{
    const float scale = 1 / (float)samples->max_value;
    uint16_t *light_of = calloc(samples->max_value + 1, sizeof *light_of);
    if (!light_of)
        return FAIL_NO_MEMORY();
    for (uint32_t value = 0; value <= samples->max_value; value++)
        light_of[value] = half_from_float(srgb_decode((float)value * scale));

    const bool has_colour = samples->channels >= 3;
    const bool has_alpha = samples->channels % 2 == 0;
    for (size_t i = 0; i < extent_pixels(picture->size); i++) {
        const size_t first = i * samples->channels;
        uint16_t *out = &picture->pixels[4 * i];
        for (size_t channel = 0; channel < 3; channel++)
            out[channel] = light_of[sample_at(samples, first + (has_colour ? channel : 0))];
        out[3] = half_from_float(
            has_alpha ? (float)sample_at(samples, first + samples->channels - 1) * scale : 1);
    }
    free(light_of);
    return STATUS_OK;
}

// The samples follow the header as they are. stb_image 2.27 would swap the bytes of 16-bit ones.
static enum status decode_pnm(const struct source *source, struct picture *out)
{
    struct pnm_header header;
    pnm_read_header(source->file, &header);
    const struct samples samples = {source->file.data + header.data_offset, header.channels,
                                    header.max_value, .is_big_endian = true};
    TRY(allocate(source, (int)header.width, (int)header.height, out));
    return linearise(&samples, out);
}

static enum status decode_srgb(const struct source *source, struct picture *out)
{
    const uint8_t *data = source->file.data;
    const int size = (int)source->file.size;
    const bool is_deep = stbi_is_16_bit_from_memory(data, size);
    int width = 0;
    int height = 0;
    void *decoded = is_deep ? (void *)stbi_load_16_from_memory(data, size, &width, &height, NULL, 4)
                            : (void *)stbi_load_from_memory(data, size, &width, &height, NULL, 4);
    if (!decoded)
        return fail_to_decode(source);

    const struct samples samples = {decoded, 4, .max_value = is_deep ? UINT16_MAX : UINT8_MAX};
    enum status status = allocate(source, width, height, out);
    if (status == STATUS_OK)
        status = linearise(&samples, out);
    stbi_image_free(decoded);
    return status;
}

static enum status decode_hdr(const struct source *source, struct picture *out)
{
    int width = 0;
    int height = 0;
    float *decoded =
        stbi_loadf_from_memory(source->file.data, (int)source->file.size, &width, &height, NULL, 4);
    if (!decoded)
        return fail_to_decode(source);

    const enum status status = allocate(source, width, height, out);
    for (size_t i = 0; status == STATUS_OK && i < 4 * extent_pixels(out->size); i++)
        out->pixels[i] = half_from_float(decoded[i]);
    stbi_image_free(decoded);
    return status;
}

static enum status load(struct source *source, struct picture *out)
{
    TRY(read_file(source));
    TRY(check_before_decoding(source));
    if (source->format == PICTURE_PNM)
        return decode_pnm(source, out);
    return source->format == PICTURE_HDR ? decode_hdr(source, out) : decode_srgb(source, out);
}

enum status picture_load(const char *path, struct picture *out)
{
    *out = (struct picture){0};
    struct source source = {.path = path};
    const enum status status = load(&source, out);
    free(source.buffer);
    if (status != STATUS_OK)
        picture_free(out);
    return status;
}

void picture_free(struct picture *picture)
{
    free(picture->pixels);
    *picture = (struct picture){0};
}
