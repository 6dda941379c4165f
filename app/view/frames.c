// A view's frames: what each is of, and the engine's settings for it.
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "view/state.h"

#define HEADLESS_STEP_SECONDS (1.0 / 60)

// Settings ----------------------------------------------------------------------------------------

struct settings view_blank_settings(const baton_view *view, struct settings from)
{
    return (struct settings){view->asked_path,
                             from.size,
                             SOURCE_IMAGE,
                             .composes_on_host = view->asked_path == PATH_AUTO,
                             .effects = plain_effects,
                             .in_flight = from.in_flight,
                             .vsync = from.vsync,
                             .shares_context = true};
}

// `shown` is what a frame of images would show.
static struct settings settings_for(const baton_view *view, enum content content,
                                    struct pass_needs needs, const struct image_set *shown)
{
    struct settings settings = engine_settings(view->engine);
    settings.source = content < CONTENT_LIGHT ? SOURCE_SCENE
                      : shown->is_light       ? SOURCE_LIGHT
                                              : SOURCE_IMAGE;
    settings.effects = view->effects[content];
    settings.effects.has_transparency = false;
    for (int i = 0; settings.source == SOURCE_LIGHT && i < shown->count; i++)
        settings.effects.has_transparency |= image_has_transparency(&shown->images[i]);
    settings.pass = needs;
    settings.geometry_room = content == CONTENT_GEOMETRY ? view_geometry_room(view) : 0;
    settings.composes_on_host =
        view->shuns_kernels || (settings.composes_on_host && shown->count == 0);
    if (view_is_headless(view) && view->asked_size.width == 0)
        settings.size = content >= CONTENT_LIGHT && shown->count > 0 ? images_own_size(shown)
                                                                     : DEFAULT_VIEW_SIZE;
    if (settings.source == SOURCE_SCENE && view->shuns_kernels && !needs.on_cuda)
        settings.path = PATH_CPU;
    else if (settings.source == SOURCE_SCENE && !engine_path(view->engine, settings.path).gpu)
        settings.path = view->asked_path; // With graphics, a better one may work.
    return settings;
}

// Saves a frame that cannot be made again, before a change of settings loses it.
static enum status keep_still(baton_view *view)
{
    const bool is_needed = view->is_frozen && view->still.settings.size.width == 0;
    return is_needed && engine_has_frame(view->engine)
               ? engine_read_last(view->engine, &view->still)
               : STATUS_OK;
}

static enum status take_up(baton_view *view, struct settings settings, const char **refusal)
{
    static char why[LINE_BYTES];
    const struct settings now = engine_settings(view->engine);
    *refusal = NULL;
    if (settings_are_comparable(&settings, &now) && settings.path == now.path &&
        settings.composes_on_host == now.composes_on_host &&
        settings.effects.has_transparency == now.effects.has_transparency)
        return STATUS_OK;
    // The I key may have chosen a policy that these settings rule out.
    if (settings_check(&settings) != STATUS_OK) {
        engine_tell(view->engine, "%s", failure_take());
        settings.sharing.policy = POLICY_NONE;
    }
    if (settings.source == SOURCE_SCENE) // If the change is refused, the still is shown.
        TRY(keep_still(view));
    TRY(engine_change(view->engine, settings, refusal));
    if (*refusal && settings.path != view->asked_path) { // Tab may have led to this path.
        settings.path = view->asked_path;
        TRY(engine_change(view->engine, settings, refusal));
    }
    if (*refusal && settings.path != PATH_AUTO) {
        snprintf(why, sizeof why, "the %s path cannot do that: %.2000s", path_names[settings.path],
                 *refusal);
        *refusal = why;
    }
    return STATUS_OK;
}

// If the caller's GPU will not do, the view goes back to the GPU that it had, and arrays reach it
// through the host.
static enum status follow_callers_gpu(baton_view *view)
{
    const struct settings settings = engine_settings(view->engine);
    const int gpu = view->callers_gpu;
    if (view->has_fixed_gpu || gpu == view->followed_gpu || settings.path == PATH_CPU)
        return STATUS_OK;
    const int from = engine_path(view->engine, settings.path).cuda->device;
    const struct settings blank = view_blank_settings(view, settings);
    const struct phrase before = view->device;
    view->followed_gpu = gpu;
    if (gpu == from)
        return STATUS_OK;
    view->device = phrase("cuda:%d", gpu);
    if (engine_move(view->engine, view->device.text, blank) == STATUS_OK)
        return STATUS_OK;
    notice("staying on cuda:%d: %s", from, failure_take());
    view->device = before;
    return engine_move(view->engine, *before.text ? view->device.text : NULL, blank);
}

// Frames ------------------------------------------------------------------------------------------

// Takes up the settings for a frame of this content, and lets the keys change them.
static enum status get_ready(baton_view *view, enum content content, struct pass_needs needs,
                             const char **refusal)
{
    TRY(follow_callers_gpu(view));
    TRY(take_up(view, settings_for(view, content, needs, &view->shown), refusal));
    if (!view_has_screen(view))
        return STATUS_OK;
    TRY(viewer_take_input(&view->viewer));
    view_follow_user(view, content);
    if (*refusal)
        return STATUS_OK;
    view->effects[content] = engine_settings(view->engine).effects;
    // Tab may have led to a path that would launch kernels.
    return view->shuns_kernels
               ? take_up(view, settings_for(view, content, needs, &view->shown), refusal)
               : STATUS_OK;
}

static enum status make_frame(baton_view *view, struct frame_request request, bool is_asked_for)
{
    struct viewer *viewer = &view->viewer;
    if (view_has_window(view) && window_system_is_lost()) // The window closes after this job.
        return STATUS_OK;
    // A frame that was asked for comes ahead of its turn, and the next turn is counted from it.
    view->screen_turns.next_due_at = fmin(view->screen_turns.next_due_at, clock_us());
    (void)limiter_take_turn(&view->screen_turns, view->screen_period_us, NULL);
    view->is_stale = false;
    view->was_asked_for = is_asked_for;

    request.is_kept = !request.shown;
    if (view_is_headless(view)) {
        viewer->seconds += is_asked_for && view->render_count > 0 ? HEADLESS_STEP_SECONDS : 0;
        request.seconds = viewer->seconds;
        // A repaint for a tab must not move the exposure.
        request.step_seconds = view->is_served && !is_asked_for ? 0 : (float)HEADLESS_STEP_SECONDS;
        request.camera = &viewer->camera;
    }
    if (!is_asked_for) // There may be no later frame in which the HUD could catch up.
        hud_hurry(&viewer->hud);
    TRY(view_has_screen(view) ? viewer_make_frame(viewer, request)
                              : engine_make_frame(view->engine, request));
    view->drawn_at = clock_us();
    if (!is_asked_for || view->shuns_kernels)
        TRY(engine_flush(view->engine));
    view_publish(view);
    return STATUS_OK;
}

// Draws nothing if it sets *refusal.
static enum status draw(baton_view *view, enum content content, struct pass_needs needs,
                        struct pass pass, bool is_asked_for, const char **refusal)
{
    TRY(get_ready(view, content, needs, refusal));
    if (!*refusal && view_fetch_arrays(view, content) != STATUS_OK)
        *refusal = failure_take();
    view->has_undrawn_shapes &= content != CONTENT_GEOMETRY;
    if (*refusal && content == CONTENT_GEOMETRY && !pass.run)
        view_drop_outgrown_shapes(view);
    if (*refusal)
        return STATUS_OK;
    view->content = content;
    view->pass_needs = needs;
    view->has_pass = view->is_frozen = pass.run != NULL;
    view->still.settings.size = (struct extent){0};
    TRY(view_write_notes(view, content));
    const struct frame_request request = {
        .pass = pass,
        .geometry = {view->shapes, content == CONTENT_GEOMETRY ? view->shape_count : 0},
        .shown = content >= CONTENT_LIGHT ? &view->shown : NULL,
    };
    return make_frame(view, request, is_asked_for);
}

// Draws the last frame again as an image, or black if there is none. This needs no CUDA memory.
static enum status draw_still(baton_view *view)
{
    const struct snapshot *still = &view->still;
    const struct kernel_size size = extent_for_kernels(still->settings.size);
    struct stored_image image = {
        {still->pixels ? still->pixels->address : NULL,
         {4 * (int64_t)size.width, 4, 1},
         ELEMENT_UINT8,
         1,
         4},
        size,
        .scale = {.high = UINT8_MAX, .colormap = COLORMAP_GRAY},
    };
    const struct image_set shown = {&image, .count = size.width > 0};
    struct settings settings = settings_for(view, CONTENT_IMAGE, (struct pass_needs){0}, &shown);
    const char *refusal = NULL;
    settings.composes_on_host = true;
    TRY(take_up(view, settings, &refusal));
    if (refusal)
        return FAIL(STATUS_UNAVAILABLE, "%s", refusal);
    view->is_frozen = true;
    TRY(view_write_notes(view, view->has_pass ? view->content : CONTENT_SCENE));
    return make_frame(view, (struct frame_request){.shown = &shown}, false);
}

enum status view_render(baton_view *view, struct pass_needs needs, struct pass pass,
                        const char **refusal)
{
    TRY(view_take_shapes(view, true));
    return draw(view, view->has_geometry ? CONTENT_GEOMETRY : CONTENT_SCENE, needs, pass, true,
                refusal);
}

enum status view_redraw(baton_view *view)
{
    const bool shows_images = view->shows_images;
    enum content content = view->content;
    const char *refusal = NULL;
    enum upload_state upload = UPLOAD_NONE;
    TRY(view_look(view, &upload));
    if (upload == UPLOAD_READY) {
        TRY(shows_images ? view_take_images(view) : view_take_shapes(view, false));
        content = !shows_images          ? CONTENT_GEOMETRY
                  : view->shown.is_light ? CONTENT_LIGHT
                                         : CONTENT_IMAGE;
    } else if (view->is_frozen) { // The keys take effect only in the frames that will follow.
        TRY(keep_still(view));
        TRY(get_ready(view, content, view->pass_needs, &refusal));
        return draw_still(view);
    }

    TRY(draw(view, content, (struct pass_needs){0}, (struct pass){0}, false, &refusal));
    if (!refusal)
        return STATUS_OK;
    pthread_mutex_lock(&view->lock);
    snprintf(view->failure, sizeof view->failure, "%s", refusal);
    view->has_refused = true;
    pthread_mutex_unlock(&view->lock);
    return draw_still(view);
}

enum status view_read(baton_view *view, struct snapshot *out)
{
    enum upload_state upload = UPLOAD_NONE;
    TRY(view_look(view, &upload));
    if (upload == UPLOAD_READY || !engine_has_frame(view->engine) ||
        (view->is_stale && !view->is_frozen))
        TRY(view_redraw(view));
    return engine_read_last(view->engine, out);
}
