#include <cglm/mat3.h>

#include "steps.h"

// The matrices here are written in rows, as in the formulas.
static struct rgb transformed(mat3 rows, struct rgb colour)
{
    vec3 in = {colour.r, colour.g, colour.b};
    return (struct rgb){glm_vec3_dot(rows[0], in), glm_vec3_dot(rows[1], in),
                        glm_vec3_dot(rows[2], in)};
}

static struct rgb neutral(struct rgb colour)
{
    const struct rgb white = {1, 1, 1};
    const float m = glm_min(colour.r, glm_min(colour.g, colour.b));
    colour = rgb_add(colour, white, m <= 0.08f ? -(m - 6.25f * m * m) : -0.04f);

    const float p = glm_max(colour.r, glm_max(colour.g, colour.b));
    if (p <= 0.76f)
        return colour;
    const float q = 1 - 0.0576f / (p - 0.52f);
    const float g = 1 / (0.15f * (p - q) + 1);
    return rgb_add(rgb_scaled(colour, g * q / p), white, q * (1 - g));
}

static float aces_curve(float v)
{
    return (v * (v + 0.0245786f) - 0.000090537f) / (v * (0.983729f * v + 0.432951f) + 0.238081f);
}

static struct rgb aces(struct rgb colour)
{
    mat3 a = {
        {0.59719f, 0.35458f, 0.04823f},
        {0.07600f, 0.90834f, 0.01566f},
        {0.02840f, 0.13383f, 0.83777f},
    };
    mat3 b = {
        {1.60475f, -0.53108f, -0.07367f},
        {-0.10208f, 1.10813f, -0.00605f},
        {-0.00327f, -0.07276f, 1.07602f},
    };
    return transformed(b, rgb_map(transformed(a, colour), aces_curve));
}

static float agx_curve(float v)
{
    static const float falling_powers[] = {15.5f,   -40.14f, 31.96f,   -6.868f,
                                           0.4298f, 0.1191f, -0.00232f};
    const float t = saturated((log2f(glm_max(v, 1e-10f)) + 12.47393f) / 16.5f);
    float s = 0;
    for (size_t i = 0; i < sizeof falling_powers / sizeof *falling_powers; i++)
        s = s * t + falling_powers[i];
    return s;
}

static float agx_to_linear(float v)
{
    return powf(glm_max(v, 0), 2.2f);
}

static struct rgb agx(struct rgb colour)
{
    mat3 m = {
        {0.842479f, 0.078434f, 0.079224f},
        {0.042328f, 0.878469f, 0.079166f},
        {0.042376f, 0.078434f, 0.879143f},
    };
    mat3 inverse;
    glm_mat3_inv(m, inverse);
    const struct rgb curved = rgb_map(transformed(m, colour), agx_curve);
    return rgb_map(transformed(inverse, curved), agx_to_linear);
}

static float reinhard(float v)
{
    return v / (1 + v);
}

struct rgb reference_tonemap(enum tonemap tonemap, struct rgb colour)
{
    switch (tonemap) {
    case TONEMAP_NEUTRAL:
        colour = neutral(colour);
        break;
    case TONEMAP_ACES:
        colour = aces(colour);
        break;
    case TONEMAP_AGX:
        colour = agx(colour);
        break;
    case TONEMAP_REINHARD:
        colour = rgb_map(colour, reinhard);
        break;
    case TONEMAP_NONE:
        break;
    }
    return rgb_map(colour, saturated);
}
