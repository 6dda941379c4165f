#include "steps.h"

struct rgb reference_sharpen(const struct light_image *image, const struct light_image *weights,
                             int x, int y, float sharpness)
{
    static const int steps[4][2] = {{0, -1}, {0, 1}, {-1, 0}, {1, 0}};
    const struct rgb centre = light_at(image, x, y);
    const float centre_weight = weight_at(weights, x, y);
    struct rgb sum = {0};
    float low = centre.g;
    float high = centre.g;
    for (int i = 0; i < 4; i++) {
        const float weight = weight_at(weights, x + steps[i][0], y + steps[i][1]);
        const float share = weight < centre_weight ? weight / centre_weight : 1;
        const struct rgb neighbour =
            rgb_add(rgb_scaled(centre, 1 - share),
                    light_at(image, x + steps[i][0], y + steps[i][1]), share);
        sum = rgb_add(sum, neighbour, 1);
        low = fminf(low, neighbour.g);
        high = fmaxf(high, neighbour.g);
    }
    const float amount = sqrtf(saturated(fminf(low, 1 - high) / fmaxf(high, SHARPEN_DARKEST)));
    const float weight = -amount / (8 - 3 * sharpness);
    return rgb_map(rgb_scaled(rgb_add(centre, sum, weight), 1 / (1 + 4 * weight)), saturated);
}
