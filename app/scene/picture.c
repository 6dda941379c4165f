#include "scene/picture.h"

#include <math.h>
#include <stdlib.h>

enum status picture_allocate(struct extent size, struct picture *out)
{
    *out = (struct picture){size, .pixels = calloc(extent_pixels(size), 4 * sizeof *out->pixels)};
    return out->pixels ? STATUS_OK : FAIL_NO_MEMORY();
}

void picture_free(struct picture *picture)
{
    free(picture->pixels);
    *picture = (struct picture){0};
}

void picture_suit_effects(const struct picture *picture, struct chosen_effects chosen,
                          struct effects *effects)
{
    const struct effects *usual =
        picture && !picture->is_scene_light ? &plain_effects : &default_effects;
    if (!chosen.exposure)
        effects->auto_exposure = usual->auto_exposure;
    if (!chosen.bloom)
        effects->bloom = usual->bloom;
    if (!chosen.tonemap)
        effects->tonemap = usual->tonemap;
}

// Of the outputs that have alpha, only an EXR can hold a glow.
void picture_suit_alpha(const struct picture *picture, struct effects *effects)
{
    effects->has_transparency = picture && picture->has_transparency && !effects->is_over_black;
    effects->is_premultiplied = effects->has_transparency && picture->glows && effects->keeps_light;
}

struct extent picture_shown_size(const struct picture *picture)
{
    const double aspect = picture->pixel_aspect > 0 ? picture->pixel_aspect : 1;
    const double width = round(picture->size.width * fmax(aspect, 1));
    const double height = round(picture->size.height / fmin(aspect, 1));
    return (struct extent){(uint32_t)fmin(width, UINT32_MAX), (uint32_t)fmin(height, UINT32_MAX)};
}

struct picture_fit picture_fit(struct extent picture, struct extent frame)
{
    const double source[2] = {picture.width, picture.height};
    const double room[2] = {frame.width, frame.height};
    const double scale = fmin(room[0] / source[0], room[1] / source[1]);

    struct picture_fit fit;
    for (int axis = 0; axis < 2; axis++) {
        const double size = fmax(round(source[axis] * scale), 1);
        fit.size[axis] = (int32_t)size;
        fit.origin[axis] = (int32_t)((room[axis] - size) / 2);
    }
    return fit;
}
