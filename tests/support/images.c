#include "support/images.h"

#include <stb_image.h>
#include <stb_image_write.h>

#include "reference/encoding.h"

static const uint8_t quarters[4][4] = {
    {255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}};

struct image image_blank(int width, int height)
{
    const struct image image = {width, height, calloc((size_t)width * (size_t)height, 4)};
    require(image.rgba, "out of memory");
    return image;
}

struct image image_load(const char *path)
{
    struct image image = {0};
    image.rgba = stbi_load(path, &image.width, &image.height, NULL, 4);
    require(image.rgba, "cannot load %s: %s", path, stbi_failure_reason());
    return image;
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
