#include "engine/hud/font.h"

#include <stdlib.h>
#include <string.h>

#include <stb_guard.h>
#include <stb_truetype.h>

#include "font.ttf.h"

static size_t cell_bytes(const struct font *font)
{
    return (size_t)font->cell_width * (size_t)font->line_height;
}

enum status font_open(struct font *font, int cell_width)
{
    font->cell_width = cell_width;
    font->line_height = cell_width * 9 / 4;
    font->coverage = calloc(FONT_CACHED_GLYPHS, cell_bytes(font));
    return font->coverage ? STATUS_OK : FAIL_NO_MEMORY();
}

void font_close(struct font *font)
{
    free(font->coverage);
    *font = (struct font){0};
}

struct glyph {
    uint32_t codepoint;
    int advance; // In pixels. The glyph is scaled to this width.
    uint8_t *coverage;
    int width, height, left, top;
};

static void rasterise(void *context)
{
    struct glyph *glyph = context;
    stbtt_fontinfo typeface;
    if (!stbtt_InitFont(&typeface, font_ttf, 0))
        return;
    int advance = 0;
    stbtt_GetCodepointHMetrics(&typeface, 'M', &advance, NULL);
    const float scale = (float)glyph->advance / (float)advance;
    glyph->coverage =
        stbtt_GetCodepointBitmap(&typeface, scale, scale, (int)glyph->codepoint, &glyph->width,
                                 &glyph->height, &glyph->left, &glyph->top);
}

static void draw(const struct font *font, uint32_t codepoint, uint8_t *cell)
{
    struct glyph glyph = {codepoint, .advance = font->cell_width};
    if (!stb_guard(rasterise, &glyph))
        notice("a letter of the HUD is left out: out of memory");
    const int baseline = font->line_height * 3 / 4;
    memset(cell, 0, cell_bytes(font));
    for (int i = 0; glyph.coverage && i < glyph.width * glyph.height; i++) {
        const int x = glyph.left + i % glyph.width;
        const int y = baseline + glyph.top + i / glyph.width;
        if (x >= 0 && x < font->cell_width && y >= 0 && y < font->line_height)
            cell[y * font->cell_width + x] = glyph.coverage[i];
    }
    stbtt_FreeBitmap(glyph.coverage, NULL);
}

const uint8_t *font_glyph(struct font *font, uint32_t codepoint)
{
    if (codepoint < ' ')
        codepoint = ' ';
    const size_t place = codepoint % FONT_CACHED_GLYPHS;
    uint8_t *cell = font->coverage + place * cell_bytes(font);
    if (font->cached[place] != codepoint)
        draw(font, codepoint, cell);
    font->cached[place] = codepoint;
    return cell;
}
