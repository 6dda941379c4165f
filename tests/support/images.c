#include "support/images.h"

#include <jpeglib.h>
#include <png.h>
#include <stb_image_write.h>

#include "base/names.h"
#include "files/picture_load.h"
#include "reference/encoding.h"

static const uint8_t quarters[4][4] = {
    {255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}};

struct image image_blank(int width, int height)
{
    const struct image image = {width, height, calloc((size_t)width * (size_t)height, 4)};
    require(image.rgba, "out of memory");
    return image;
}

static struct image load_jpeg(FILE *file)
{
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_decompress(&jpeg);
    jpeg_stdio_src(&jpeg, file);
    jpeg_read_header(&jpeg, TRUE);
    jpeg.out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(&jpeg);
    const struct image image = image_blank((int)jpeg.output_width, (int)jpeg.output_height);
    for (int y = 0; y < image.height; y++)
        jpeg_read_scanlines(&jpeg, &(JSAMPROW){image_pixel(image, 0, y)}, 1);
    jpeg_destroy_decompress(&jpeg);
    return image;
}

static struct image load_png(FILE *file)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    require(png_image_begin_read_from_stdio(&png, file), "%s", png.message);
    png.format = PNG_FORMAT_RGBA;
    const struct image image = image_blank((int)png.width, (int)png.height);
    require(png_image_finish_read(&png, NULL, image.rgba, 0, NULL), "%s", png.message);
    return image;
}

struct image image_load(const char *path)
{
    FILE *file = fopen(path, "rb");
    require(file, "there is no %s", path);
    const struct image image = has_extension(path, ".jpg") ? load_jpeg(file) : load_png(file);
    fclose(file);
    return image;
}

// Any picture as the program reads it, in sRGB.
static struct image image_as_read(const char *path)
{
    struct picture picture;
    assert_ok(picture_load(path, FLOATS_AUTO, &picture));
    const struct image image = image_blank((int)picture.size.width, (int)picture.size.height);
    for (size_t i = 0; i < 4 * extent_pixels(picture.size); i++) {
        const float value = fminf(fmaxf(half_to_float(picture.pixels[i]), 0), 1);
        image.rgba[i] = (uint8_t)lrintf(255 * (i % 4 == 3 ? value : srgb_encode(value)));
    }
    picture_free(&picture);
    return image;
}

void assert_reads_as(const char *path, const char *expected_path, int tolerance)
{
    const struct image image = image_as_read(path);
    const struct image expected = image_load(expected_path);
    const int difference = largest_difference(image, expected);
    free(image.rgba);
    free(expected.rgba);
    require(difference <= tolerance, "%s is %d from %s", path, difference, expected_path);
}

void assert_refused(const char *path, const char *cause)
{
    struct picture picture;
    require(picture_load(path, FLOATS_AUTO, &picture) == STATUS_BAD_INPUT, "%s is not refused",
            path);
    assert_null(picture.pixels);
    const char *message = failure_take();
    assert_contains(message, path);
    assert_contains(message, cause);
}

void assert_light_at(const char *path, uint32_t x, uint32_t y, const float expected[4],
                     float tolerance)
{
    struct picture picture;
    assert_ok(picture_load(path, FLOATS_AUTO, &picture));
    assert_true(x < picture.size.width && y < picture.size.height);
    for (size_t i = 0; i < 4; i++) {
        const float value =
            half_to_float(picture.pixels[4 * ((size_t)y * picture.size.width + x) + i]);
        require(fabsf(value - expected[i]) <= tolerance,
                "%s has %g, not %g, in channel %zu of (%u, %u)", path, value, expected[i], i, x, y);
    }
    picture_free(&picture);
}

void image_save(struct image image, const char *path)
{
    assert_true(stbi_write_png(path, image.width, image.height, 4, image.rgba, 0));
    free(image.rgba);
}

int largest_difference(struct image a, struct image b)
{
    require(a.width == b.width && a.height == b.height, "%dx%d is not %dx%d", a.width, a.height,
            b.width, b.height);
    int largest = 0;
    for (size_t i = 0; i < 4 * (size_t)a.width * (size_t)a.height; i++) {
        const int difference = abs(a.rgba[i] - b.rgba[i]);
        largest = difference > largest ? difference : largest;
    }
    return largest;
}

double share_within(struct image a, struct image b, int tolerance)
{
    require(a.width == b.width && a.height == b.height, "the sizes differ");
    const int count = a.width * a.height;
    int close = 0;
    for (size_t i = 0; i < (size_t)count; i++)
        close += largest_difference((struct image){1, 1, a.rgba + 4 * i},
                                    (struct image){1, 1, b.rgba + 4 * i}) <= tolerance;
    return (double)close / count;
}

int largest_difference_of_files(const char *a, const char *b)
{
    const struct image first = image_load(a);
    const struct image second = image_load(b);
    const int largest = largest_difference(first, second);
    free(first.rgba);
    free(second.rgba);
    return largest;
}

float *make_scene_light(int width, int height, uint32_t seed)
{
    float *light = calloc((size_t)width * (size_t)height, 3 * sizeof *light);
    require(light, "out of memory");
    float *out = light;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            const float slope = exp2f(8 * ((float)x + 0.5f) / (float)width - 6);
            const float block = (x / 13 + y / 7) % 5 == 4 ? 0 : 1;
            const float spot = next_random(&seed) % 2000 == 0 ? 3000 : 1;
            for (int channel = 0; channel < 3; channel++) {
                const float tint = 1.05f + sinf((float)(y * (channel + 1)) / 19);
                *out++ = slope * block * spot * tint * (0.5f + random_unit(&seed));
            }
        }
    }
    return light;
}

void write_scene_hdr(const char *path, int width, int height)
{
    float *light = make_scene_light(width, height, 1);
    assert_true(stbi_write_hdr(path, width, height, 3, light));
    free(light);
}

void write_scene_jpeg(const char *path, int width, int height)
{
    float *light = make_scene_light(width, height, 2);
    const struct image image = image_blank(width, height);
    for (size_t i = 0; i < 3 * (size_t)width * (size_t)height; i++)
        image.rgba[i] = (uint8_t)(255 * srgb_encode(fminf(light[i], 1)));
    assert_true(stbi_write_jpg(path, width, height, 3, image.rgba, 90));
    free(image.rgba);
    free(light);
}

void write_smooth_png(const char *path, int width, int height)
{
    const struct image image = image_blank(width, height);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            const uint8_t colour[] = {40 + 200 * x / width, 220 - 180 * y / height,
                                      60 + 70 * x / width + 70 * y / height, 255};
            memcpy(image_pixel(image, x, y), colour, 4);
        }
    }
    image_save(image, path);
}

void write_cutout_png(const char *path, int width, int height, uint32_t hidden_rgb)
{
    const struct image image = image_blank(width, height);
    uint32_t seed = 4;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            uint8_t *pixel = image_pixel(image, x, y);
            const int inside = height / 2 - (int)hypot(x - width / 3.0, y - height / 2.0);
            pixel[3] = (uint8_t)(inside <= 0 ? 0 : inside < 6 ? 50 * inside : 255);
            for (int i = 0; i < 3; i++)
                pixel[i] = (uint8_t)(pixel[3] ? 150 - 60 * i + next_random(&seed) % 30
                                              : hidden_rgb >> (16 - 8 * i));
        }
    }
    image_save(image, path);
}

void write_quarters_png(const char *path, int width, int height)
{
    const struct image image = image_blank(width, height);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++)
            memcpy(image_pixel(image, x, y), quarters[2 * (2 * y / height) + 2 * x / width], 4);
    }
    image_save(image, path);
}

bool shows_quarters(struct image image)
{
    const int step = image.height / 4;
    for (int i = 0; i < 4; i++) {
        const int x = image.width / 2 + (i % 2 ? step : -step);
        const int y = image.height / 2 + (i / 2 ? step : -step);
        if (memcmp(image_pixel(image, x, y), quarters[i], 3) != 0)
            return false;
    }
    return true;
}
