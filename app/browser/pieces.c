#include "browser/pieces.h"

#include <png.h>
#include <string.h>
#include <turbojpeg.h>

static enum status begin(struct encoder *encoder, const void *start, size_t bytes, size_t more)
{
    TRY(block_fit(&encoder->message, ON_HOST, ROOM_BEFORE_MESSAGE + bytes + more));
    memcpy(encoder_message(encoder), start, bytes);
    encoder->bytes = bytes;
    return STATUS_OK;
}

enum status encode_text(struct encoder *encoder, const char *text)
{
    return begin(encoder, text, strlen(text), 0);
}

// Each pixel is the mean of four of those that it covers.
static void shrink(const uint32_t *from, struct extent size, uint32_t *to, struct extent small)
{
    for (size_t y = 0; y < small.height; y++) {
        for (size_t x = 0; x < small.width; x++, to++) {
            *to = 0;
            for (size_t tap = 0; tap < 4; tap++) {
                const size_t row =
                    (4 * y + 1 + tap / 2 * 2) * size.height / (4 * (size_t)small.height);
                const uint32_t column =
                    (uint32_t)(4 * x + 1 + tap % 2 * 2) * size.width / (4 * small.width);
                *to += from[row * size.width + column] >> 2 & 0x3f3f3f3f;
            }
        }
    }
}

static enum status encode_jpeg(struct encoder *encoder, struct piece_header header,
                               const uint8_t *pixels, struct coarseness coarseness)
{
    const uint32_t by = coarseness.shrink;
    const struct extent size = {(header.size.width + by - 1) / by, (header.rows + by - 1) / by};
    if (by > 1) {
        TRY(block_fit(&encoder->scratch, ON_HOST, 4 * extent_pixels(size)));
        shrink((const uint32_t *)pixels, (struct extent){header.size.width, header.rows},
               encoder->scratch->address, size);
        pixels = encoder->scratch->address;
    }
    unsigned long bytes = tjBufSize((int)size.width, (int)size.height, TJSAMP_420);
    TRY(begin(encoder, &header, sizeof header, bytes));
    unsigned char *out = encoder_message(encoder) + sizeof header;
    if (!encoder->turbo)
        encoder->turbo = tjInitCompress();
    if (!encoder->turbo ||
        tjCompress2(encoder->turbo, pixels, (int)size.width, 0, (int)size.height, TJPF_RGBX, &out,
                    &bytes, TJSAMP_420, coarseness.quality, TJFLAG_NOREALLOC | TJFLAG_FASTDCT) != 0)
        return FAIL(STATUS_FAILED, "cannot encode a JPEG: %s", tjGetErrorStr2(encoder->turbo));
    encoder->bytes += bytes;
    return STATUS_OK;
}

static enum status encode_png(struct encoder *encoder, struct piece_header header,
                              const uint8_t *pixels)
{
    const size_t count = (size_t)header.size.width * header.rows;
    if (header.kind == PIECE_PNG) { // A download keeps its alpha.
        TRY(block_fit(&encoder->scratch, ON_HOST, 4 * count));
        for (size_t i = 0; i < count; i++)
            ((uint32_t *)encoder->scratch->address)[i] =
                ((const uint32_t *)pixels)[i] | 0xff000000u;
        pixels = encoder->scratch->address;
    }
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = header.size.width,
                     .height = header.rows,
                     .format = PNG_FORMAT_RGBA};
    png_alloc_size_t bytes = PNG_IMAGE_PNG_SIZE_MAX(png);
    TRY(begin(encoder, &header, sizeof header, bytes));
    if (!png_image_write_to_memory(&png, encoder_message(encoder) + sizeof header, &bytes, 0,
                                   pixels, 0, NULL))
        return FAIL(STATUS_FAILED, "cannot encode a PNG: %s", png.message);
    encoder->bytes += bytes;
    return STATUS_OK;
}

enum status encode_piece(struct encoder *encoder, struct piece_header header, const uint8_t *frame,
                         struct coarseness coarseness)
{
    if (header.kind == PIECE_PROBE)
        return begin(encoder, &header, sizeof header, 0);
    const uint8_t *pixels = frame + (size_t)4 * header.top * header.size.width;
    return header.kind == PIECE_JPEG ? encode_jpeg(encoder, header, pixels, coarseness)
                                     : encode_png(encoder, header, pixels);
}

void encoder_destroy(struct encoder *encoder)
{
    if (encoder->turbo)
        tjDestroy(encoder->turbo);
    block_drop(&encoder->scratch);
    block_drop(&encoder->message);
}
