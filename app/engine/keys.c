#include "engine/keys.h"

#include <math.h>

#include "engine/changes.h"

// What the keys turn blur and sharpening on at, if the options gave no value.
#define FIRST_RADIUS 8
#define FIRST_SHARPNESS 0.5f

#define SPLIT_STEP 0.02f
#define SPLIT_MARGIN 0.01f // Keeps the line in sight.

void keys_set_first_values(struct viewer *viewer, struct effects *effects)
{
    if (effects->blur == BLUR_NONE)
        effects->blur_radius = FIRST_RADIUS;
    if (!effects->sharpens)
        effects->sharpness = FIRST_SHARPNESS;
    viewer->bloom = effects->bloom > 0 ? effects->bloom : DEFAULT_BLOOM;
}

static enum status change_route(struct viewer *viewer, int key)
{
    return key == '\t'  ? change_to_next_path(viewer->engine)
           : key == 'i' ? change_to_next_policy(viewer->engine)
                        : change_path(viewer->engine, (enum path_id)(key - '1'));
}

static enum status change_effect(struct viewer *viewer, int key)
{
    struct effects effects = engine_settings(viewer->engine).effects;
    struct chosen_effects *chosen = &viewer->params.chosen;
    chosen->exposure |= key == 'e';
    chosen->bloom |= key == 'b';
    chosen->tonemap |= key == 't';
    if (key == 'g')
        effects.blur = blur_names[effects.blur + 1] ? effects.blur + 1 : 0;
    else if (key == 'e')
        effects.auto_exposure = !effects.auto_exposure;
    else if (key == 'b')
        effects.bloom = effects.bloom > 0 ? 0 : viewer->bloom;
    else if (key == 't')
        effects.tonemap = tonemap_names[effects.tonemap + 1] ? effects.tonemap + 1 : 0;
    else
        effects.sharpens = !effects.sharpens;
    return change_effects(viewer->engine, effects);
}

static enum status change_radius(struct viewer *viewer, int key)
{
    struct effects effects = engine_settings(viewer->engine).effects;
    effects.blur_radius += key == KEY_UP ? 1 : -1;
    const bool is_valid = effects.blur != BLUR_NONE && effects.blur_radius >= 1 &&
                          effects.blur_radius <= BLUR_MAX_RADIUS;
    return is_valid ? change_effects(viewer->engine, effects) : STATUS_OK;
}

static enum status toggle_kernel(struct viewer *viewer, int key)
{
    (void)key;
    const struct live_kernel *live = viewer->params.kernel;
    struct effects effects = engine_settings(viewer->engine).effects;
    if (!live)
        engine_tell(viewer->engine, "there is no kernel: start with --kernel FILE.cu");
    else if (live->good.version == 0)
        engine_tell(viewer->engine, "%s has not compiled yet", live->file);
    else
        effects.kernel = effects.kernel.version > 0 ? (struct user_kernel){0} : live->good;
    return change_effects(viewer->engine, effects);
}

static enum status toggle_lut(struct viewer *viewer, int key)
{
    (void)key;
    struct effects effects = engine_settings(viewer->engine).effects;
    if (!viewer->params.lut)
        engine_tell(viewer->engine, "there is no LUT: start with --lut FILE.cube");
    effects.lut = effects.lut ? NULL : viewer->params.lut;
    return change_effects(viewer->engine, effects);
}

static void place_split(struct viewer *viewer, float share)
{
    viewer->split = fminf(fmaxf(share, SPLIT_MARGIN), 1 - SPLIT_MARGIN);
}

static enum status change_split(struct viewer *viewer, int key)
{
    if (key == 's')
        viewer->split = viewer->split > 0 ? 0 : 0.5f;
    else if (viewer->split > 0)
        place_split(viewer, viewer->split + (key == KEY_LEFT ? -SPLIT_STEP : SPLIT_STEP));
    return STATUS_OK;
}

static enum status toggle_capture(struct viewer *viewer, int key)
{
    (void)key;
    return viewer->toggle_capture(viewer->caller.context);
}

static enum status change_screen(struct viewer *viewer, int key)
{
    if (key == 'v')
        return change_vsync(viewer->engine, !engine_settings(viewer->engine).vsync);
    display_toggle_full_screen(&viewer->display);
    return STATUS_OK;
}

// For the keys that only change state, which is read before each frame.
static enum status set_flag(struct viewer *viewer, int key)
{
    viewer->is_paused ^= key == ' ';
    viewer->wants_screenshot |= key == 'p';
    viewer->shows_help ^= key == KEY_F1 || key == '/' || key == '?';
    viewer->params.shows_panel ^= key == 'h';
    viewer->display.input.look.has_auto_range ^= key == 'r';
    viewer->wants_framing |= key == '0';
    if (key == '0')
        look_fit(&viewer->display.input.look);
    viewer->display.input.wants_to_close |= key == KEY_ESCAPE;
    return STATUS_OK;
}

// One table drives both the keys and the help. A row with no keys is the mouse's.
static const struct binding_row {
    struct hud_help help;
    int keys[PATH_COUNT];
    enum status (*act)(struct viewer *viewer, int key);
    enum {
        ALWAYS,
        NOT_IN_VIEWS,
        WITH_EFFECTS,
        WITH_SCENE,
        WITH_IMAGES,
        WITH_GEOMETRY,
        WITH_ZOOM,
        IN_WINDOW,
        IN_PROGRAMS_WINDOW,
    } when;
} bindings[] = {
    {{"Tab", "next path"}, {'\t'}, .act = change_route},
    {{"1 to 5", "pick a path"}, {'1', '2', '3', '4', '5'}, .act = change_route},
    {{"I", "next isolation policy"}, {'i'}, .act = change_route, .when = WITH_SCENE},
    {{"K", "your kernel"}, {'k'}, .act = toggle_kernel, .when = NOT_IN_VIEWS},
    {{"G", "next blur"}, {'g'}, .act = change_effect, .when = WITH_EFFECTS},
    {{"Up Down", "its radius"}, {KEY_UP, KEY_DOWN}, .act = change_radius, .when = WITH_EFFECTS},
    {{"E", "auto exposure"}, {'e'}, .act = change_effect, .when = WITH_EFFECTS},
    {{"B", "bloom"}, {'b'}, .act = change_effect, .when = WITH_EFFECTS},
    {{"T", "next tone mapper"}, {'t'}, .act = change_effect, .when = WITH_EFFECTS},
    {{"L", "the LUT"}, {'l'}, .act = toggle_lut, .when = NOT_IN_VIEWS},
    {{"A", "sharpening"}, {'a'}, .act = change_effect, .when = WITH_EFFECTS},
    {{"S", "before/after split"}, {'s'}, .act = change_split, .when = WITH_EFFECTS},
    {{"Left Right", "move it, or right-drag"},
     {KEY_LEFT, KEY_RIGHT},
     .act = change_split,
     .when = WITH_EFFECTS},
    {{"Space", "pause"}, {' '}, .act = set_flag, .when = WITH_SCENE},
    {{"R", "range from the extremes"}, {'r'}, .act = set_flag, .when = WITH_IMAGES},
    {{"0", "fit it all in again"}, {'0'}, .act = set_flag, .when = WITH_ZOOM},
    {{"P", "save a picture"}, {'p'}, .act = set_flag},
    {{"C", "capture a report, or stop"}, {'c'}, .act = toggle_capture, .when = NOT_IN_VIEWS},
    {{"V", "vsync"}, {'v'}, .act = change_screen},
    {{"F", "full screen"}, {'f'}, .act = change_screen, .when = IN_WINDOW},
    {{"H", "hide the HUD"}, {'h'}, .act = set_flag},
    {{"F1", "this help"}, {KEY_F1, '/', '?'}, .act = set_flag},
    {{"Esc", "quit"}, {KEY_ESCAPE}, .act = set_flag, .when = IN_WINDOW},
    {.help = {"Drag, wheel", "orbit or pan, zoom"}},
    {.help = {"Double click", "orbit about that"}, .when = WITH_GEOMETRY},
    {.help = {"Drop a file", "open that picture"}, .when = IN_PROGRAMS_WINDOW},
};

// No key may alter a finished image, which is someone's data.
static bool applies(const struct binding_row *row, const struct viewer *viewer)
{
    const enum source_id source = engine_settings(viewer->engine).source;
    if (viewer->params.leaves_keys && row->act && row->keys[0] != KEY_ESCAPE)
        return false;
    const bool holds[] = {
        [ALWAYS] = true,
        [NOT_IN_VIEWS] = !viewer->params.is_view,
        [WITH_EFFECTS] = source != SOURCE_IMAGE,
        [WITH_SCENE] = source == SOURCE_SCENE,
        [WITH_GEOMETRY] = engine_settings(viewer->engine).geometry_room > 0,
        [WITH_IMAGES] = viewer->notes.are_of_images,
        [WITH_ZOOM] = viewer_can_zoom(viewer) || viewer->params.is_view,
        [IN_WINDOW] = !viewer->remote.server,
        [IN_PROGRAMS_WINDOW] = !viewer->remote.server && !viewer->params.is_view,
    };
    return holds[row->when];
}

static enum status press(struct viewer *viewer, int key)
{
    for (const struct binding_row *row = bindings; row < bindings + COUNT_OF(bindings); row++) {
        for (size_t i = 0; i < COUNT_OF(row->keys) && row->keys[i]; i++) {
            if (row->keys[i] == key && applies(row, viewer))
                return row->act(viewer, key);
        }
    }
    return STATUS_OK;
}

enum status keys_apply(struct viewer *viewer)
{
    struct input *input = &viewer->display.input;
    if (input->event_count > 0 || input->is_pointing)
        hud_hurry(&viewer->hud);

    // Only the arrows repeat, and a key with a modifier is the desktop's.
    for (const struct event *event = input->events; event < input->events + input->event_count;
         event++) {
        const bool is_arrow = event->which >= KEY_LEFT && event->which <= KEY_DOWN;
        if (!(event->modifiers & ~(unsigned)MODIFIER_SHIFT) && (!event->is_repeat || is_arrow))
            TRY(press(viewer, event->which));
    }
    input->event_count = 0;
    if (input->is_pointing && viewer->split > 0 && input->size.width > 0)
        place_split(viewer, (float)(input->pointer_x / input->size.width));
    input->is_pointing = false;
    return STATUS_OK;
}

void keys_describe(const struct viewer *viewer, struct hud_contents *contents)
{
    _Static_assert(COUNT_OF(bindings) <= COUNT_OF(contents->help),
                   "the help has room for every row");
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        if (applies(&bindings[i], viewer))
            contents->help[contents->help_count++] = bindings[i].help;
    }
}
