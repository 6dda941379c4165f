#include "hud/typeface.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <stb_truetype.h>

#include "core/status.h"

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

static size_t read_word(const uint8_t *bytes)
{
    return (size_t)bytes[0] << 24 | (size_t)bytes[1] << 16 | (size_t)bytes[2] << 8 | bytes[3];
}

// stb_truetype trusts its file, and would read past the end of one that was cut short.
static bool is_whole_font(const uint8_t *file, size_t bytes)
{
    if (bytes < DIRECTORY_START || !memcmp(file, "ttcf", 4) ||
        stbtt_GetFontOffsetForIndex(file, 0) != 0)
        return false;
    const size_t table_count = read_word(file + 4) >> 16;
    for (size_t i = 0; i < table_count; i++) {
        const size_t entry = DIRECTORY_START + i * DIRECTORY_ENTRY;
        if (entry + DIRECTORY_ENTRY > bytes ||
            read_word(file + entry + 8) + read_word(file + entry + 12) > bytes)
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

    if (is_read && is_whole_font(typeface->file, bytes) &&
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

void typeface_draw(const struct typeface *typeface, uint32_t codepoint, int baseline, uint8_t *cell,
                   int width, int height)
{
    const float scale = (float)width / (float)typeface->advance;
    int glyph_width = 0;
    int glyph_height = 0;
    int left = 0;
    int top = 0;
    uint8_t *glyph = stbtt_GetCodepointBitmap(&typeface->info, scale, scale, (int)codepoint,
                                              &glyph_width, &glyph_height, &left, &top);
    for (int i = 0; glyph && i < glyph_width * glyph_height; i++) {
        const int x = left + i % glyph_width;
        const int y = baseline + top + i / glyph_width;
        if (x >= 0 && x < width && y >= 0 && y < height)
            cell[y * width + x] = glyph[i];
    }
    stbtt_FreeBitmap(glyph, NULL);
}
