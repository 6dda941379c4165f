#include "support/picture_files.h"

#include "support/shell.h"

void blob_add(struct blob *blob, const void *data, size_t size)
{
    require(size <= sizeof blob->data - blob->size, "the blob is full");
    memcpy(blob->data + blob->size, data, size);
    blob->size += size;
    blob->spare_bits = 0;
}

void blob_add_bits(struct blob *blob, uint32_t value, int count)
{
    while (count-- > 0) {
        if (blob->spare_bits == 0) {
            blob_add(blob, "", 1);
            blob->spare_bits = 8;
        }
        blob->data[blob->size - 1] |= (value >> count & 1) << --blob->spare_bits;
    }
}

void blob_print(struct blob *blob, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    blob_add(blob, text, strlen(text));
}

void add_png_chunk(struct blob *file, const char *name, const struct blob *data)
{
    blob_add_bits(file, (uint32_t)data->size, 32);
    const size_t start = file->size;
    blob_add(file, name, 4);
    blob_add(file, data->data, data->size);
    uint32_t sum = UINT32_MAX;
    for (size_t bit = 8 * start; bit < 8 * file->size; bit++)
        sum = sum >> 1 ^ ((sum ^ file->data[bit / 8] >> bit % 8) & 1 ? 0xedb88320 : 0);
    blob_add_bits(file, ~sum, 32);
}

struct png_recipe random_png(enum png_colour colour, int bits, uint32_t *seed)
{
    struct png_recipe png = {{PNG_MAX_SIDE, PNG_MAX_SIDE - 2}, colour, .bits = bits};
    for (size_t i = 0; i < 4 * COUNT_OF(png.samples); i++)
        png.samples[i / 4][i % 4] = (uint16_t)(next_random(seed) >> (32 - bits));
    for (size_t i = 0; i < sizeof png.palette; i++)
        png.palette[i / 4][i % 4] = (uint8_t)next_random(seed);
    return png;
}

float png_channel(const struct png_recipe *png, size_t pixel, size_t channel)
{
    const uint16_t *samples = png->samples[pixel];
    if (png->colour == PNG_PALETTE)
        return (float)png->palette[samples[0]][channel] / 255;
    if (channel == 3 && (png->colour == PNG_GREY || png->colour == PNG_RGB))
        return 1;
    const bool is_grey = png->colour == PNG_GREY || png->colour == PNG_GREY_ALPHA;
    return (float)samples[is_grey ? channel / 3 : channel] / (float)((1 << png->bits) - 1);
}

struct pass {
    uint32_t x, y, x_step, y_step;
};

static void add_pass(struct blob *rows, const struct png_recipe *png, struct pass pass)
{
    static const int channels[] = {
        [PNG_GREY] = 1, [PNG_PALETTE] = 1, [PNG_GREY_ALPHA] = 2, [PNG_RGB] = 3, [PNG_RGBA] = 4};
    for (uint32_t y = pass.y; y < png->size.height; y += pass.y_step) {
        blob_add(rows, "", 1); // No filter.
        for (uint32_t x = pass.x; x < png->size.width; x += pass.x_step) {
            for (int channel = 0; channel < channels[png->colour]; channel++)
                blob_add_bits(rows, png->samples[y * png->size.width + x][channel], png->bits);
        }
    }
}

// A zlib stream of one block that is not compressed.
static struct blob as_zlib(const struct blob *rows)
{
    const uint8_t size[2] = {(uint8_t)rows->size, (uint8_t)(rows->size >> 8)};
    struct blob stream = {{0x78, 1, 1, size[0], size[1], ~size[0], ~size[1]}, .size = 7};
    blob_add(&stream, rows->data, rows->size);
    uint32_t sum = 1;
    uint32_t sum_of_sums = 0;
    for (size_t i = 0; i < rows->size; i++) {
        sum = (sum + rows->data[i]) % 65521;
        sum_of_sums = (sum_of_sums + sum) % 65521;
    }
    blob_add_bits(&stream, sum_of_sums << 16 | sum, 32);
    return stream;
}

static void add_png_pixels(struct blob *file, const struct png_recipe *png)
{
    static const struct pass interlaced[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                             {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    struct blob rows = {0};
    if (!png->is_interlaced)
        add_pass(&rows, png, (struct pass){0, 0, 1, 1});
    for (size_t i = 0; png->is_interlaced && i < COUNT_OF(interlaced); i++)
        add_pass(&rows, png, interlaced[i]);
    const struct blob stream = as_zlib(&rows);
    add_png_chunk(file, "IDAT", &stream);
}

static void add_png_palette(struct blob *file, const struct png_recipe *png)
{
    struct blob colours = {0};
    struct blob alphas = {0};
    for (int i = 0; i < 1 << png->bits; i++) {
        blob_add(&colours, png->palette[i], 3);
        blob_add(&alphas, &png->palette[i][3], 1);
    }
    add_png_chunk(file, "PLTE", &colours);
    add_png_chunk(file, "tRNS", &alphas);
}

struct blob make_png(const struct png_recipe *png)
{
    struct blob header = {0};
    blob_add_bits(&header, png->size.width, 32);
    blob_add_bits(&header, png->size.height, 32);
    blob_add(&header, (uint8_t[]){png->bits, png->colour, 0, 0, png->is_interlaced}, 5);

    struct blob file = {"\x89PNG\r\n\x1a\n", .size = 8};
    add_png_chunk(&file, "IHDR", &header);
    if (png->colour == PNG_PALETTE)
        add_png_palette(&file, png);
    add_png_pixels(&file, png);
    add_png_chunk(&file, "IEND", &(struct blob){0});
    return file;
}

void add_jpeg_segment(struct blob *file, uint8_t marker, const void *data, size_t size)
{
    blob_add(file, (uint8_t[]){0xff, marker}, 2);
    blob_add_bits(file, (uint32_t)size + 2, 16);
    blob_add(file, data, size);
}

// Steps of 8 make a block's first coefficient its value less 128. That one's length in bits has a
// code of 4 bits; the only code for the others is a single 0, which ends the block.
static void add_jpeg_tables(struct blob *file)
{
    uint8_t steps[65] = {0};
    memset(steps + 1, 8, 64);
    static const uint8_t first_codes[] = {0x00, [4] = 9, [17] = 0, 1, 2, 3, 4, 5, 6, 7, 8};
    static const uint8_t other_codes[] = {0x10, [1] = 1, [17] = 0};
    add_jpeg_segment(file, 0xdb, steps, sizeof steps);
    add_jpeg_segment(file, 0xc4, first_codes, sizeof first_codes);
    add_jpeg_segment(file, 0xc4, other_codes, sizeof other_codes);
}

// Of one component's coefficients from `first` to `last`.
static void add_jpeg_scan(struct blob *file, int component, int value, int first, int last)
{
    add_jpeg_segment(file, 0xda, (uint8_t[]){1, component + 1, 0, first, last, 0}, 6);
    if (first == 0) {
        const int level = value - 128;
        int length = 0;
        while (abs(level) >> length)
            length++;
        blob_add_bits(file, length, 4);
        blob_add_bits(file, level < 0 ? level - 1 : level, length);
    }
    if (last > 0)
        blob_add_bits(file, 0, 1);
}

struct blob make_flat_jpeg(const struct jpeg_recipe *jpeg)
{
    struct blob file = {"\xff\xd8", .size = 2};
    if (jpeg->is_adobe)
        add_jpeg_segment(&file, 0xee, "Adobe\0\x64\0\0\0\0\0", 12);
    add_jpeg_tables(&file);

    struct blob frame = {{8, 0, 8, 0, 8, jpeg->components}, .size = 6};
    for (int i = 0; i < jpeg->components; i++)
        blob_add(&frame, (uint8_t[]){i + 1, 0x11, 0}, 3);
    add_jpeg_segment(&file, jpeg->is_progressive ? 0xc2 : 0xc0, frame.data, frame.size);

    for (int i = 0; i < jpeg->components; i++) {
        add_jpeg_scan(&file, i, jpeg->values[i], 0, jpeg->is_progressive ? 0 : 63);
        if (jpeg->is_progressive)
            add_jpeg_scan(&file, i, jpeg->values[i], 1, 63);
    }
    blob_add(&file, "\xff\xd9", 2);
    return file;
}

static void add_exr_attribute(struct blob *file, const char *name, const char *type,
                              const void *value, size_t size)
{
    blob_add(file, name, strlen(name) + 1);
    blob_add(file, type, strlen(type) + 1);
    blob_add(file, &(uint32_t){(uint32_t)size}, 4);
    blob_add(file, value, size);
}

void write_float_exr(const char *path, struct extent size, const char *names, const float *values)
{
    struct blob channels = {0};
    size_t count = 0;
    for (; *names; names += strspn(names, " "), count++) {
        const size_t length = strcspn(names, " ");
        blob_add(&channels, names, length);
        blob_add(&channels, "", 1);
        blob_add(&channels, (int32_t[]){2, 0, 1, 1}, 16); // Floats, one for each pixel.
        names += length;
    }
    const uint32_t window[] = {0, 0, size.width - 1, size.height - 1};
    struct blob header = {"v/1\1\2", .size = 8};
    add_exr_attribute(&header, "channels", "chlist", channels.data, channels.size + 1);
    add_exr_attribute(&header, "compression", "compression", "", 1);
    add_exr_attribute(&header, "dataWindow", "box2i", window, sizeof window);
    add_exr_attribute(&header, "displayWindow", "box2i", window, sizeof window);
    blob_add(&header, "", 1);
    const uint32_t row_bytes = (uint32_t)(size.width * count * sizeof *values);
    const uint64_t first_row = header.size + 8 * (uint64_t)size.height;
    for (uint64_t y = 0; y < size.height; y++)
        blob_add(&header, &(uint64_t){first_row + y * (8 + row_bytes)}, 8);

    FILE *file = fopen(path, "wb");
    require(file, "cannot write %s", path);
    fwrite(header.data, 1, header.size, file);
    for (uint32_t y = 0; y < size.height; y++, values += size.width * count) {
        fwrite((uint32_t[]){y, row_bytes}, 4, 2, file);
        for (size_t i = 0; i < size.width * count; i++)
            fwrite(&values[i % size.width * count + i / size.width], 4, 1, file);
    }
    assert_false(ferror(file));
    assert_int_equal(fclose(file), 0);
}

void write_glow_exr(const char *path, struct extent size)
{
    static const float bands[3][4] = {
        {0, 0.5f, 1, 2}, {0.01f, 0.01f, 0.01f, 0.01f}, {1, -0.08f, 1.04f, -0.22f}};
    float(*pixels)[4] = calloc(extent_pixels(size), sizeof *pixels);
    require(pixels, "out of memory");
    for (size_t i = 0; i < extent_pixels(size); i++)
        memcpy(pixels[i], bands[i / size.width / 3 % 3], sizeof *pixels);
    write_float_exr(path, size, "A B G R", *pixels);
    free(pixels);
}

void write_changed(const char *path, const char *mark, size_t distance, const char *bytes,
                   size_t count)
{
    size_t size = 0;
    char *file = read_file(path, &size);
    size_t at = 0;
    while (at + distance + count < size && memcmp(file + at, mark, strlen(mark)) != 0)
        at++;
    require(at + distance + count < size, "%s lacks the mark", path);
    memcpy(file + at + distance, bytes, count);
    write_file("changed", file, size);
    free(file);
}
