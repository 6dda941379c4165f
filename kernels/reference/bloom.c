#include "parallel.h"
#include "steps.h"

// A bilinear sample, at an offset in the source's texels.
struct tap {
    float x, y, weight;
};

// clang-format off
static const struct tap down_taps[] = {
    {-2, -2, 1 / 32.f}, {0, -2, 1 / 16.f}, {2, -2, 1 / 32.f},
              {-1, -1, 1 / 8.f}, {1, -1, 1 / 8.f},
    {-2,  0, 1 / 16.f}, {0,  0, 1 / 8.f},  {2,  0, 1 / 16.f},
              {-1,  1, 1 / 8.f}, {1,  1, 1 / 8.f},
    {-2,  2, 1 / 32.f}, {0,  2, 1 / 16.f}, {2,  2, 1 / 32.f},
};

static const struct tap up_taps[] = {
    {-1, -1, 1 / 16.f}, {0, -1, 2 / 16.f}, {1, -1, 1 / 16.f},
    {-1,  0, 2 / 16.f}, {0,  0, 4 / 16.f}, {1,  0, 2 / 16.f},
    {-1,  1, 1 / 16.f}, {0,  1, 2 / 16.f}, {1,  1, 1 / 16.f},
};
// clang-format on

struct pass {
    const struct light_image *source, *target;
};

static float finite_light(float value)
{
    return isfinite(value) && value > 0 ? value : 0;
}

static struct rgb filter(const struct light_image *source, float x, float y, const struct tap *taps,
                         size_t tap_count)
{
    struct rgb sum = {0};
    for (size_t i = 0; i < tap_count; i++) {
        const struct rgb sample = light_sample(source, x + taps[i].x, y + taps[i].y);
        sum = rgb_add(sum, rgb_map(sample, finite_light), taps[i].weight);
    }
    return sum;
}

static void down_row(void *job, int y)
{
    const struct pass *pass = job;
    struct rgb *row = light_row(pass->target, y);
    for (int x = 0; x < pass->target->width; x++)
        row[x] = filter(pass->source, (float)(2 * x + 1), (float)(2 * y + 1), down_taps,
                        sizeof down_taps / sizeof *down_taps);
}

static void up_row(void *job, int y)
{
    const struct pass *pass = job;
    struct rgb *row = light_row(pass->target, y);
    for (int x = 0; x < pass->target->width; x++) {
        const struct rgb tent = filter(pass->source, ((float)x + 0.5f) / 2, ((float)y + 0.5f) / 2,
                                       up_taps, sizeof up_taps / sizeof *up_taps);
        row[x] = rgb_add(row[x], tent, 1);
    }
}

static void run_pass(row_function row, const struct light_image *source,
                     const struct light_image *target)
{
    parallel_rows(target->width, target->height, row, &(struct pass){source, target});
}

void reference_bloom(const struct light_image *image, const struct light_image levels[BLOOM_LEVELS])
{
    for (int i = 0; i < BLOOM_LEVELS; i++)
        run_pass(down_row, i == 0 ? image : &levels[i - 1], &levels[i]);
    for (int i = BLOOM_LEVELS - 1; i > 0; i--)
        run_pass(up_row, &levels[i], &levels[i - 1]);
}
