#include "hud/typeface.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <stb_guard.h>
#include <stb_truetype.h>

#include "core/status.h"
#include "files/bytes.h"

#define FOLDER "/usr/share/fonts/"
#define DIRECTORY_START 12 // A font opens with a header, and then an entry for each of its tables.
#define DIRECTORY_ENTRY 16

struct typeface {
    stbtt_fontinfo info;
    int advance;
    uint8_t file[];
};

// Where Debian and Ubuntu, Fedora, Arch and openSUSE keep them.
static const char *const system_fonts[] = {
    FOLDER "truetype/dejavu/DejaVuSansMono.ttf",
    FOLDER "dejavu-sans-mono-fonts/DejaVuSansMono.ttf",
    FOLDER "TTF/DejaVuSansMono.ttf",
    FOLDER "truetype/DejaVuSansMono.ttf",
    FOLDER "truetype/noto/NotoSansMono-Regular.ttf",
    FOLDER "noto/NotoSansMono-Regular.ttf",
    FOLDER "truetype/liberation/LiberationMono-Regular.ttf",
    FOLDER "liberation-mono/LiberationMono-Regular.ttf",
    FOLDER "liberation/LiberationMono-Regular.ttf",
};

// stb_truetype trusts its file, and would read past the end of one that was cut short.
static bool is_whole_font(struct bytes file)
{
    if (file.size < DIRECTORY_START || HAS_AT(file, 0, "ttcf") ||
        stbtt_GetFontOffsetForIndex(file.data, 0) != 0)
        return false;
    const size_t table_count = big_endian_at(file, 4, 2);
    for (size_t i = 0; i < table_count; i++) {
        const size_t entry = DIRECTORY_START + i * DIRECTORY_ENTRY;
        if (entry + DIRECTORY_ENTRY > file.size ||
            (size_t)big_endian_at(file, entry + 8, 4) + big_endian_at(file, entry + 12, 4) >
                file.size)
            return false;
    }
    return true;
}

static struct typeface *load(const char *path)
{
    struct stat about;
    FILE *stream = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? fopen(path, "rb") : NULL;
    if (!stream)
        return NULL;
    const size_t bytes = (size_t)about.st_size;
    struct typeface *typeface = calloc(1, sizeof *typeface + bytes);
    const bool is_read = typeface && fread(typeface->file, 1, bytes, stream) == bytes;
    fclose(stream);

    if (is_read && is_whole_font((struct bytes){typeface->file, bytes}) &&
        stbtt_InitFont(&typeface->info, typeface->file, 0)) {
        stbtt_GetCodepointHMetrics(&typeface->info, 'M', &typeface->advance, NULL);
        if (typeface->advance > 0)
            return typeface;
    }
    free(typeface);
    return NULL;
}

struct typeface *typeface_find(void)
{
    const char *wanted = getenv("BATON_FONT");
    if (wanted && !strcmp(wanted, "built-in"))
        return NULL;
    struct typeface *typeface = wanted ? load(wanted) : NULL;
    if (wanted && *wanted && !typeface)
        notice("BATON_FONT is passed over: %s cannot be read as a TrueType font", wanted);
    for (size_t i = 0; !typeface && i < COUNT_OF(system_fonts); i++)
        typeface = load(system_fonts[i]);
    return typeface;
}

struct glyph {
    const struct typeface *typeface;
    uint32_t codepoint;
    float scale;
    uint8_t *coverage;
    int width, height, left, top;
};

static void rasterise(void *context)
{
    struct glyph *glyph = context;
    glyph->coverage = stbtt_GetCodepointBitmap(&glyph->typeface->info, glyph->scale, glyph->scale,
                                               (int)glyph->codepoint, &glyph->width, &glyph->height,
                                               &glyph->left, &glyph->top);
}

void typeface_draw(const struct typeface *typeface, uint32_t codepoint, int baseline, uint8_t *cell,
                   int width, int height)
{
    struct glyph glyph = {typeface, codepoint, .scale = (float)width / (float)typeface->advance};
    if (!stb_guard(rasterise, &glyph))
        notice("a letter of the HUD is left out: out of memory");
    for (int i = 0; glyph.coverage && i < glyph.width * glyph.height; i++) {
        const int x = glyph.left + i % glyph.width;
        const int y = baseline + glyph.top + i / glyph.width;
        if (x >= 0 && x < width && y >= 0 && y < height)
            cell[y * width + x] = glyph.coverage[i];
    }
    stbtt_FreeBitmap(glyph.coverage, NULL);
}
