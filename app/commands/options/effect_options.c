#include "commands/options/effect_options.h"

#include <string.h>

const char *const blur_names[] = {"none", "box", "gauss", "disc", NULL};
const char *const tonemap_names[] = {"neutral", "aces", "agx", "reinhard", "none", NULL};

const struct effects default_effects = {
    .auto_exposure = true,
    .bloom = DEFAULT_BLOOM,
    .tonemap = TONEMAP_NEUTRAL,
};
const struct effects plain_effects = {.tonemap = TONEMAP_NONE};

void options_suit_scene(struct options *options, const struct picture *picture)
{
    const bool is_finished = picture->pixels && !picture->is_scene_light;
    const struct effects *usual = is_finished ? &plain_effects : &default_effects;
    struct effects *effects = &options->effects;
    if (!options->chosen.exposure)
        effects->auto_exposure = usual->auto_exposure;
    if (!options->chosen.bloom)
        effects->bloom = usual->bloom;
    if (!options->chosen.tonemap)
        effects->tonemap = usual->tonemap;
    effects->has_transparency = picture->has_transparency;
}

struct value_text blur_text(const struct effects *effects)
{
    const uint32_t radius = effects->blur == BLUR_NONE ? 0 : (uint32_t)effects->blur_radius;
    return write_name_and_count(blur_names[effects->blur], radius);
}

bool apply_effect(enum option_id id, const char *value, struct effects *effects)
{
    uint64_t count = 0;
    int choice = 0;
    bool is_valid = true;
    switch (id) {
    case OPTION_PLAIN:
        *effects = plain_effects;
        return true;
    case OPTION_BLUR:
        is_valid = read_name_and_count(value, blur_names, BLUR_MAX_RADIUS, &choice, &count);
        effects->blur = (enum blur)choice;
        effects->blur_radius = (int32_t)count;
        return is_valid && (choice == BLUR_NONE) == (count == 0);
    case OPTION_SHARPEN:
        effects->sharpens = strcmp(value, "none") != 0;
        return !effects->sharpens || read_number(value, 0, 1, &effects->sharpness);
    case OPTION_EXPOSURE:
        effects->auto_exposure = !strcmp(value, "auto");
        return effects->auto_exposure || read_number(value, -20, 20, &effects->exposure_stops);
    case OPTION_BLOOM:
        return read_number(value, 0, 1, &effects->bloom);
    case OPTION_TONEMAP:
        is_valid = read_name(value, tonemap_names, &choice);
        effects->tonemap = (enum tonemap)choice;
        return is_valid;
    default:
        return true;
    }
}
