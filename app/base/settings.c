#include "base/settings.h"

#include "base/frame.h"

const char *const path_names[] = {"vulkan", "gl", "inline", "copy", "cpu", "auto", "shader", NULL};
const char *const policy_names[] = {"none", "priority", "green", "paced", NULL};
const char *const memory_names[] = {"device", "host", NULL};
const char *const present_names[] = {"auto", "swapchain", "opengl", "readback", NULL};
const char *const blur_names[] = {"none", "box", "gauss", "disc", NULL};
const char *const tonemap_names[] = {"neutral", "aces", "agx", "reinhard", "none", NULL};

const struct effects default_effects = {
    .auto_exposure = true,
    .bloom = DEFAULT_BLOOM,
    .tonemap = TONEMAP_NEUTRAL,
};
const struct effects plain_effects = {.tonemap = TONEMAP_NONE};

static bool passes_equal(const struct pass_needs *a, const struct pass_needs *b)
{
    return a->on_cuda == b->on_cuda && a->on_host == b->on_host && a->aux_images == b->aux_images &&
           a->rows == b->rows;
}

bool settings_are_comparable(const struct settings *a, const struct settings *b)
{
    return extent_equal(a->size, b->size) && a->source == b->source &&
           a->picture_number == b->picture_number && a->geometry_room == b->geometry_room &&
           a->render_load_steps == b->render_load_steps && passes_equal(&a->pass, &b->pass) &&
           effects_equal(&a->effects, &b->effects) && sharing_equal(&a->sharing, &b->sharing) &&
           a->in_flight == b->in_flight && a->lag == b->lag && a->vsync == b->vsync;
}

enum status settings_check(const struct settings *settings)
{
    const struct sharing *sharing = &settings->sharing;
    if (settings->in_flight > MAX_SLOTS || settings->lag >= settings->in_flight)
        return FAIL(STATUS_BAD_INPUT,
                    "the frames in flight must be more than the lag, and at most %d", MAX_SLOTS);
    if (sharing->policy == POLICY_PACED && (sharing->fps == 0 || settings->lag > 0))
        return FAIL(STATUS_BAD_INPUT, "--isolate paced needs --fps, and no --lag");
    if (settings->geometry_room > 0 && (sharing->graph || sharing->policy == POLICY_GREEN))
        return FAIL(STATUS_BAD_INPUT,
                    "geometry cannot go with a graph, which the green policy uses too");
    if (pass_exists(&settings->pass) && (sharing->graph || sharing->policy == POLICY_GREEN))
        return FAIL(STATUS_BAD_INPUT,
                    "a pass cannot run in a graph, which the green policy uses too: a graph would "
                    "replay its first frame, and not call it again");
    return STATUS_OK;
}

struct phrase blur_text(const struct effects *effects)
{
    const bool has_radius = effects->blur != BLUR_NONE && effects->blur_radius > 0;
    return phrase(has_radius ? "%s:%d" : "%s", blur_names[effects->blur], effects->blur_radius);
}

struct phrase policy_text(const struct sharing *sharing)
{
    const bool has_sms = sharing->policy == POLICY_GREEN && sharing->green_sms > 0;
    return phrase(has_sms ? "%s:%u" : "%s", policy_names[sharing->policy], sharing->green_sms);
}
