#include "engine/keys.h"

#include <math.h>

#include "base/names.h"
#include "engine/changes.h"
#include "engine/frames.h"

// For the keys, where the options gave none.
#define FIRST_RADIUS 8
#define FIRST_SHARPNESS 0.5f

#define SPLIT_STEP 0.02f
#define SPLIT_MARGIN 0.01f // Keeps the line in sight.

struct controls controls_for(struct session *session)
{
    struct effects *effects = &session->options.effects;
    if (effects->blur == BLUR_NONE)
        effects->blur_radius = FIRST_RADIUS;
    if (!effects->sharpens)
        effects->sharpness = FIRST_SHARPNESS;
    return (struct controls){.session = session,
                             .bloom = effects->bloom > 0 ? effects->bloom : DEFAULT_BLOOM};
}

static enum status next_path(struct controls *controls, int key)
{
    (void)key;
    return change_to_next_path(controls->session);
}

static enum status next_policy(struct controls *controls, int key)
{
    (void)key;
    return change_to_next_policy(controls->session);
}

static enum status pick_path(struct controls *controls, int key)
{
    return change_path(controls->session, (enum path_id)(key - '1'));
}

static enum status change_effect(struct controls *controls, int key)
{
    struct effects effects = controls->session->options.effects;
    struct chosen_effects *chosen = &controls->session->options.chosen;
    chosen->exposure |= key == 'e';
    chosen->bloom |= key == 'b';
    chosen->tonemap |= key == 't';
    if (key == 'g')
        effects.blur = blur_names[effects.blur + 1] ? effects.blur + 1 : 0;
    else if (key == 'e')
        effects.auto_exposure = !effects.auto_exposure;
    else if (key == 'b')
        effects.bloom = effects.bloom > 0 ? 0 : controls->bloom;
    else if (key == 't')
        effects.tonemap = tonemap_names[effects.tonemap + 1] ? effects.tonemap + 1 : 0;
    else
        effects.sharpens = !effects.sharpens;
    return change_effects(controls->session, effects);
}

static enum status change_radius(struct controls *controls, int key)
{
    struct effects effects = controls->session->options.effects;
    effects.blur_radius += key == KEY_UP ? 1 : -1;
    const bool is_valid = effects.blur != BLUR_NONE && effects.blur_radius >= 1 &&
                          effects.blur_radius <= BLUR_MAX_RADIUS;
    return is_valid ? change_effects(controls->session, effects) : STATUS_OK;
}

static enum status toggle_kernel(struct controls *controls, int key)
{
    (void)key;
    struct session *session = controls->session;
    struct effects effects = session->options.effects;
    if (!session->kernel.file)
        session_tell(session, "there is no kernel: start with --kernel FILE.cu");
    else if (session->kernel.good.version == 0)
        session_tell(session, "%s has not compiled yet", session->kernel.file);
    effects.kernel = effects.kernel.version > 0 ? (struct user_kernel){0} : session->kernel.good;
    return change_effects(session, effects);
}

static enum status toggle_lut(struct controls *controls, int key)
{
    (void)key;
    struct session *session = controls->session;
    struct effects effects = session->options.effects;
    if (!session->options.lut_file)
        session_tell(session, "there is no LUT: start with --lut FILE.cube");
    else
        effects.lut = effects.lut ? NULL : &session->lut;
    return change_effects(session, effects);
}

static void place_split(struct session *session, float share)
{
    session->split = fminf(fmaxf(share, SPLIT_MARGIN), 1 - SPLIT_MARGIN);
}

static enum status change_split(struct controls *controls, int key)
{
    struct session *session = controls->session;
    if (key == 's')
        session->split = session->split > 0 ? 0 : 0.5f;
    else if (session->split > 0)
        place_split(session, session->split + (key == KEY_LEFT ? -SPLIT_STEP : SPLIT_STEP));
    return STATUS_OK;
}

static enum status toggle_capture(struct controls *controls, int key)
{
    (void)key;
    struct session *session = controls->session;
    struct timings *timings = &session->recorder.timings;
    TRY(frames_drain(session)); // A capture holds whole frames.
    if (timings_are_open(timings)) {
        const unsigned long long rows = timings->row_count;
        if (timings_close(timings) != STATUS_OK)
            session_tell(session, "%s", failure_take());
        else if (rows == 0)
            session_tell(session, "the capture had no frames, so nothing was written");
        else
            session_tell(session, "wrote the times of %llu frame%s to %s", rows,
                         rows == 1 ? "" : "s", session->options.timings);
        return STATUS_OK;
    }

    unused_name(controls->capture_name, sizeof controls->capture_name,
                (const char *[]){".csv", ".run.json", NULL});
    session->options.timings = controls->capture_name;
    if (timings_open(timings, controls->capture_name) == STATUS_OK &&
        session_describe(session) == STATUS_OK) {
        session_tell(session, "capturing timings until C is pressed again");
    } else {
        timings_close(timings);
        session_tell(session, "%s", failure_take());
    }
    return STATUS_OK;
}

static enum status toggle_vsync(struct controls *controls, int key)
{
    (void)key;
    controls->session->options.vsync ^= true;
    return change_size(controls->session, controls->session->board.size);
}

static enum status toggle_full_screen(struct controls *controls, int key)
{
    (void)key;
    display_toggle_full_screen(&controls->session->display);
    return STATUS_OK;
}

// For what the window's loop reads before each frame.
static enum status set_flag(struct controls *controls, int key)
{
    controls->is_paused ^= key == ' ';
    controls->wants_screenshot |= key == 'p';
    controls->shows_help ^= key == KEY_F1 || key == '/' || key == '?';
    controls->session->options.hud ^= key == 'h';
    controls->session->display.input.wants_to_close |= key == KEY_ESCAPE;
    return STATUS_OK;
}

// One table drives both the keys and the help. A row with no keys is the mouse's.
static const struct binding_row {
    struct hud_help help;
    int keys[PATH_COUNT];
    enum status (*act)(struct controls *controls, int key);
} bindings[] = {
    {{"Tab", "next path"}, {'\t'}, next_path},
    {{"1 to 5", "pick a path"}, {'1', '2', '3', '4', '5'}, pick_path},
    {{"I", "next isolation policy"}, {'i'}, next_policy},
    {{"K", "your kernel"}, {'k'}, toggle_kernel},
    {{"G", "next blur"}, {'g'}, change_effect},
    {{"Up Down", "its radius"}, {KEY_UP, KEY_DOWN}, change_radius},
    {{"E", "auto exposure"}, {'e'}, change_effect},
    {{"B", "bloom"}, {'b'}, change_effect},
    {{"T", "next tone mapper"}, {'t'}, change_effect},
    {{"L", "the LUT"}, {'l'}, toggle_lut},
    {{"A", "sharpening"}, {'a'}, change_effect},
    {{"S", "before/after split"}, {'s'}, change_split},
    {{"Left Right", "move it, or right-drag"}, {KEY_LEFT, KEY_RIGHT}, change_split},
    {{"Space", "pause"}, {' '}, set_flag},
    {{"P", "save a picture"}, {'p'}, set_flag},
    {{"C", "capture timings, or stop"}, {'c'}, toggle_capture},
    {{"V", "vsync"}, {'v'}, toggle_vsync},
    {{"F", "full screen"}, {'f'}, toggle_full_screen},
    {{"H", "hide the HUD"}, {'h'}, set_flag},
    {{"F1", "this help"}, {KEY_F1, '/', '?'}, set_flag},
    {{"Esc", "quit"}, {KEY_ESCAPE}, set_flag},
    {.help = {"Drag, wheel", "orbit, zoom"}},
    {.help = {"Drop a file", "open that picture"}},
};

static enum status press(struct controls *controls, int key)
{
    for (const struct binding_row *row = bindings; row < bindings + COUNT_OF(bindings); row++) {
        for (size_t i = 0; i < COUNT_OF(row->keys) && row->keys[i]; i++) {
            if (row->keys[i] == key)
                return row->act(controls, key);
        }
    }
    return STATUS_OK;
}

enum status controls_apply(struct controls *controls)
{
    struct session *session = controls->session;
    struct input *input = &session->display.input;
    if (input->key_count > 0 || input->is_pointing)
        hud_hurry(&session->hud);

    for (int i = 0; i < input->key_count; i++)
        TRY(press(controls, input->keys[i]));
    input->key_count = 0;
    if (input->is_pointing && session->split > 0)
        place_split(session, input->pointed_at);
    input->is_pointing = false;
    if (*input->dropped_file)
        TRY(change_picture(session, input->dropped_file));
    *input->dropped_file = '\0';
    return STATUS_OK;
}

void controls_describe(struct hud_view *view)
{
    _Static_assert(COUNT_OF(bindings) <= COUNT_OF(view->help), "the help has room for every row");
    for (size_t i = 0; i < COUNT_OF(bindings); i++)
        view->help[view->help_count++] = bindings[i].help;
}
