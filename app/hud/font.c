#include "hud/font.h"

#include <stdlib.h>
#include <string.h>

#include <stb_easy_font.h>

static size_t cell_bytes(const struct font *font)
{
    return (size_t)font->cell_width * (size_t)font->line_height;
}

enum status font_open(struct font *font, const struct typeface *typeface, int cell_width)
{
    font->cell_width = cell_width;
    font->line_height = cell_width * 9 / 4;
    font->typeface = typeface;
    font->coverage = calloc(FONT_CACHED_GLYPHS, cell_bytes(font));
    return font->coverage ? STATUS_OK : FAIL_NO_MEMORY();
}

void font_close(struct font *font)
{
    free(font->coverage);
    *font = (struct font){0};
}

// stb_easy_font draws a letter as rectangles on a grid, with capitals 7 high.
static void draw_built_in(const struct font *font, uint32_t codepoint, int baseline, uint8_t *cell)
{
    struct corner {
        float x, y, z;
        uint8_t colour[4];
    } rectangles[32][4];
    char text[] = {(char)(codepoint < 127 ? codepoint : '?'), '\0'};
    const int count = stb_easy_font_print(0, 0, text, NULL, rectangles, sizeof rectangles);
    const int zoom = font->cell_width < 12 ? 1 : font->cell_width / 6;
    const int left = (font->cell_width - (stb_easy_font_width(text) - 1) * zoom) / 2;
    const int top = baseline - 7 * zoom;

    for (int i = 0; i < count; i++) {
        const struct corner *from = &rectangles[i][0];
        const struct corner *to = &rectangles[i][2];
        for (int y = top + (int)from->y * zoom; y < top + (int)to->y * zoom; y++) {
            for (int x = left + (int)from->x * zoom; x < left + (int)to->x * zoom; x++) {
                if (x >= 0 && x < font->cell_width && y >= 0 && y < font->line_height)
                    cell[y * font->cell_width + x] = UINT8_MAX;
            }
        }
    }
}

const uint8_t *font_glyph(struct font *font, uint32_t codepoint)
{
    if (codepoint < ' ')
        codepoint = ' ';
    const size_t place = codepoint % FONT_CACHED_GLYPHS;
    uint8_t *cell = font->coverage + place * cell_bytes(font);
    if (font->cached[place] == codepoint)
        return cell;

    const int baseline = font->line_height * 3 / 4;
    memset(cell, 0, cell_bytes(font));
    if (font->typeface)
        typeface_draw(font->typeface, codepoint, baseline, cell, font->cell_width,
                      font->line_height);
    else
        draw_built_in(font, codepoint, baseline, cell);
    font->cached[place] = codepoint;
    return cell;
}
