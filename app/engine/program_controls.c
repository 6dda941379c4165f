#include "engine/program_controls.h"

#include <math.h>

#include "engine/changes.h"
#include "engine/viewer.h"

#define EXPOSURE_REACH 6 // In stops. The full range of --exposure is too coarse for a slider.

static float value_in(const struct settings *settings, enum program_control id)
{
    const struct effects *effects = &settings->effects;
    const float values[PROGRAM_CONTROL_COUNT] = {
        [PROGRAM_VSYNC] = settings->vsync,
        [PROGRAM_AUTO_EXPOSURE] = effects->auto_exposure,
        [PROGRAM_EXPOSURE] = effects->exposure_stops,
        [PROGRAM_BLOOM] = effects->bloom,
        [PROGRAM_BLUR] = effects->blur == BLUR_NONE ? 0 : (float)effects->blur_radius,
        [PROGRAM_SHARPEN] = effects->sharpens ? effects->sharpness : 0,
    };
    return values[id];
}

enum status program_controls_open(struct program_controls *controls,
                                  const struct settings *settings)
{
    const double reach = fmaxf(EXPOSURE_REACH, fabsf(settings->effects.exposure_stops));
    const struct control all[PROGRAM_CONTROL_COUNT] = {
        [PROGRAM_MEASURE] = {CONTROL_BUTTON, .name = "measure paths"},
        [PROGRAM_VSYNC] = {CONTROL_CHECKBOX, .name = "vsync"},
        [PROGRAM_AUTO_EXPOSURE] = {CONTROL_CHECKBOX, .name = "auto exposure"},
        [PROGRAM_EXPOSURE] = {CONTROL_SLIDER, .low = -reach, .high = reach, .name = "exposure"},
        [PROGRAM_BLOOM] = {CONTROL_SLIDER, .high = 1, .name = "bloom"},
        [PROGRAM_BLUR] = {CONTROL_SLIDER, .high = BLUR_MAX_RADIUS, .is_integer = true,
                          .name = "blur"},
        [PROGRAM_SHARPEN] = {CONTROL_SLIDER, .high = 1, .name = "sharpen"},
    };
    if (pthread_mutex_init(&controls->shared.lock, NULL) != 0)
        return FAIL_NO_MEMORY();
    controls->is_open = true;
    for (enum program_control id = 0; id < PROGRAM_CONTROL_COUNT; id++) {
        controls->seen[id] = all[id];
        controls->seen[id].value = value_in(settings, id);
        TRY(controls_ask(&controls->shared, &controls->seen[id]));
    }
    return STATUS_OK;
}

void program_controls_close(struct program_controls *controls)
{
    if (controls->is_open)
        pthread_mutex_destroy(&controls->shared.lock);
    controls->is_open = false;
}

// At 0, a slider turns its effect off, but keeps the value that the effect's key will restore.
static enum status set_effect(struct viewer *viewer, enum program_control id, float value)
{
    struct effects effects = engine_settings(viewer->engine).effects;
    struct chosen_effects *chosen = &viewer->params.chosen;
    const bool is_on = value > 0;
    if (id == PROGRAM_AUTO_EXPOSURE) {
        chosen->exposure = true;
        effects.auto_exposure = is_on;
    } else if (id == PROGRAM_EXPOSURE) {
        chosen->exposure = true;
        effects.auto_exposure = false;
        effects.exposure_stops = value;
    } else if (id == PROGRAM_BLOOM) {
        chosen->bloom = true;
        effects.bloom = value;
        viewer->bloom = is_on ? value : viewer->bloom;
    } else if (id == PROGRAM_BLUR) {
        effects.blur = !is_on ? BLUR_NONE : effects.blur == BLUR_NONE ? BLUR_GAUSS : effects.blur;
        effects.blur_radius = is_on ? (int32_t)value : effects.blur_radius;
    } else {
        effects.sharpens = is_on;
        effects.sharpness = is_on ? value : effects.sharpness;
    }
    return change_effects(viewer->engine, effects);
}

enum status program_controls_apply(struct viewer *viewer)
{
    struct program_controls *controls = &viewer->program_controls;
    struct control button = controls->seen[PROGRAM_MEASURE];
    TRY(controls_ask(&controls->shared, &button));
    if (button.value > 0)
        TRY(comparison_start(&viewer->comparison, viewer->engine, &viewer->hud.history));

    for (enum program_control id = PROGRAM_VSYNC; id < PROGRAM_CONTROL_COUNT; id++) {
        struct control *seen = &controls->seen[id];
        const double before = seen->value;
        TRY(controls_ask(&controls->shared, seen));
        if (seen->value != before)
            TRY(id == PROGRAM_VSYNC ? change_vsync(viewer->engine, seen->value > 0)
                                    : set_effect(viewer, id, (float)seen->value));

        // A key or a new picture may have changed the setting, or the path refused the change.
        const struct settings settings = engine_settings(viewer->engine);
        if ((float)seen->value != value_in(&settings, id)) {
            seen->value = value_in(&settings, id);
            controls_set(&controls->shared, (int)id, seen->value);
        }
    }
    return STATUS_OK;
}
