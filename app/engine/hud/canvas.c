#include "engine/hud/canvas.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

#define DOTS 3

static uint8_t scaled(unsigned value, unsigned share)
{
    return (uint8_t)((value * share + 127) / 255);
}

static void blend(uint32_t *pixel, struct colour over, uint8_t coverage)
{
    const uint8_t alpha = scaled(over.alpha, coverage);
    struct colour mixed;
    memcpy(&mixed, pixel, sizeof mixed);
    mixed.red = scaled(over.red, alpha) + scaled(mixed.red, 255 - alpha);
    mixed.green = scaled(over.green, alpha) + scaled(mixed.green, 255 - alpha);
    mixed.blue = scaled(over.blue, alpha) + scaled(mixed.blue, 255 - alpha);
    mixed.alpha = alpha + scaled(mixed.alpha, 255 - alpha);
    memcpy(pixel, &mixed, sizeof mixed);
}

enum status canvas_add(struct overlay *overlay, struct box place, struct colour colour,
                       struct canvas *out)
{
    assert(overlay->patch_count < MAX_PATCHES);
    const struct extent size = {(uint32_t)place.width, (uint32_t)place.height};
    const size_t first = overlay->pixel_count;
    const size_t end = first + extent_pixels(size);
    if (end > overlay->pixel_room) {
        uint32_t *grown = realloc(overlay->pixels, end * sizeof *grown);
        if (!grown)
            return FAIL_NO_MEMORY();
        overlay->pixels = grown;
        overlay->pixel_room = end;
    }
    overlay->pixel_count = end;
    overlay->patches[overlay->patch_count++] =
        (struct overlay_patch){place.x, place.y, size, (uint32_t)first};

    uint32_t ground = 0;
    blend(&ground, colour, UINT8_MAX);
    for (size_t i = first; i < end; i++)
        overlay->pixels[i] = ground;
    *out = (struct canvas){overlay->pixels + first, place.width, place.height};
    return STATUS_OK;
}

static void paint(struct canvas canvas, int x, int y, struct colour colour, uint8_t coverage)
{
    if (coverage > 0 && x >= 0 && x < canvas.width && y >= 0 && y < canvas.height)
        blend(&canvas.pixels[y * canvas.width + x], colour, coverage);
}

void canvas_fill(struct canvas canvas, struct box box, struct colour colour)
{
    for (int y = box.y; y < box.y + box.height; y++) {
        for (int x = box.x; x < box.x + box.width; x++)
            paint(canvas, x, y, colour, UINT8_MAX);
    }
}

const char *text_line_end(const char *text, int columns)
{
    const char *after_space = NULL;
    for (int column = 0; *text && *text != '\n' && column < columns; column++) {
        if (utf8_take(&text) == ' ')
            after_space = text;
    }
    return *text && *text != '\n' && after_space ? after_space : text;
}

void canvas_write(struct canvas canvas, struct font *font, struct box box, struct colour colour,
                  const char *text)
{
    const int columns = box.width / font->cell_width;
    const int dots_from = text_length(text) > columns ? columns - DOTS : columns;
    for (int column = 0; *text && column < columns; column++) {
        const uint32_t codepoint = utf8_take(&text);
        const uint8_t *coverage = font_glyph(font, column < dots_from ? codepoint : '.');
        for (int y = 0; y < font->line_height; y++) {
            for (int x = 0; x < font->cell_width; x++)
                paint(canvas, box.x + column * font->cell_width + x, box.y + y, colour,
                      *coverage++);
        }
    }
}
