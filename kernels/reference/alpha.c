#include "encoding.h"
#include "steps.h"

struct coverage reference_coverage(uint16_t stored, bool is_premultiplied)
{
    const bool is_stamped = stored & STAMPED_ALPHA_BIT;
    const float alpha =
        is_stamped ? (float)(stored & 0xff) / 255 : saturated(half_to_float(stored));
    return (struct coverage){
        .alpha = alpha,
        .weight = is_premultiplied ? 1 : rintf(alpha * 255) / 255,
        .shown = is_stamped ? (float)(stored >> 8 & 0x7f) / 255 : alpha,
    };
}

void reference_premultiply(const struct light_image *image, const struct light_image *weights,
                           const struct light_image *product)
{
    for (size_t i = 0; i < light_pixels(image); i++)
        product->pixels[i] = rgb_scaled(rgb_map(image->pixels[i], sanitised), weights->pixels[i].r);
}

void reference_unpremultiply(const struct light_image *image, const struct light_image *weights,
                             float scale)
{
    for (size_t i = 0; i < light_pixels(image); i++) {
        const float weight = weights->pixels[i].r;
        image->pixels[i] = rgb_scaled(image->pixels[i], weight > 0 ? scale / weight : 0);
    }
}
