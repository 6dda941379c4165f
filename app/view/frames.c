// A view's frames. To the engine, an image is a black picture with a pass that draws over it.
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "files/formats/formats.h"
#include "scene/picture.h"
#include "view/framing.h"
#include "view/state.h"

#define HEADLESS_STEP_SECONDS (1.0 / 60)
#define LEAST_GEOMETRY_ROOM 4096

static uint16_t black_pixel[4] = {0, 0, 0, 0x3c00};
const struct picture black_picture = {{1, 1}, .pixels = black_pixel};

struct inbox *view_inbox(baton_view *view)
{
    return view->shows_images ? &view->images : &view->shapes;
}

static struct inbox *inbox_for(baton_view *view, enum content content)
{
    return content == CONTENT_STILL   ? &view->stills
           : content >= CONTENT_LIGHT ? &view->images
                                      : &view->shapes;
}

static enum status fit_image(void *context, const struct pass_call *call)
{
    baton_view *view = context;
    return converter_fit_image(&view->converter, call, view->image);
}

// Settings ----------------------------------------------------------------------------------------

// It grows by half, so that a count that creeps up seldom makes the buffers anew. Drivers' limits
// are powers of two, so it passes one only when the geometry does.
static size_t geometry_room(size_t room, size_t bytes)
{
    if (room >= bytes && room > 0)
        return room;
    size_t power = LEAST_GEOMETRY_ROOM;
    while (power <= bytes)
        power *= 2;
    const size_t grown = room + room / 2, most = power - LEAST_GEOMETRY_ROOM;
    const size_t spare = grown < most ? grown : most;
    return round_up(bytes < spare ? spare : bytes + 1, LEAST_GEOMETRY_ROOM);
}

static struct settings settings_for(baton_view *view, const struct view_frame *frame)
{
    struct settings settings = engine_settings(view->engine);
    const struct parcel *parcel = inbox_for(view, frame->content)->taken;
    const bool is_picture = frame->content >= CONTENT_LIGHT;
    settings.effects = view->effects[frame->content];
    settings.pass = frame->needs;
    settings.picture = is_picture ? &black_picture : NULL;
    settings.geometry_room =
        frame->content == CONTENT_GEOMETRY
            ? geometry_room(settings.geometry_room, parcel->label.geometry.bytes)
            : 0;
    if (!view_has_window(view) && view->asked_size.width == 0)
        settings.size = is_picture && parcel
                            ? (struct extent){(uint32_t)parcel->label.image.size.width,
                                              (uint32_t)parcel->label.image.size.height}
                            : DEFAULT_VIEW_SIZE;
    return settings;
}

// The user's Tab may have led to a path that cannot do what is wanted now.
static enum status change_on_any_path(baton_view *view, struct settings settings,
                                      const char **refusal)
{
    static char first_refusal[LINE_BYTES];
    const enum path_id paths[] = {settings.path,
                                  view->asked_path == PATH_AUTO ? PATH_VULKAN : view->asked_path,
                                  PATH_COPY, PATH_CPU};
    if (settings_check(&settings) != STATUS_OK) { // Or the I key, to such a policy.
        engine_tell(view->engine, "%s", failure_take());
        settings.sharing.policy = POLICY_NONE;
    }
    for (size_t i = 0; i < (view->asked_path == PATH_AUTO ? COUNT_OF(paths) : 2); i++) {
        if (i > 0 && paths[i] == paths[0])
            continue;
        settings.path = paths[i];
        TRY(engine_change(view->engine, settings, refusal));
        if (!*refusal && i > 0)
            engine_tell(view->engine, "%s", first_refusal);
        if (!*refusal)
            return STATUS_OK;
        if (i == 0)
            snprintf(first_refusal, sizeof first_refusal, "the %s path cannot do that: %.2000s",
                     path_names[settings.path], *refusal);
    }
    *refusal = first_refusal;
    return STATUS_OK;
}

static enum status keep_still(baton_view *view)
{
    const struct extent size = engine_settings(view->engine).size;
    const struct label label = {.image.size = extent_for_kernels(size),
                                .bytes = extent_pixels(size) * DISPLAY_PIXEL_BYTES};
    const struct place host = {.device = ON_HOST};
    struct parcel *parcel = NULL;
    TRY(inbox_begin(&view->stills, host, label, &parcel));
    TRY(inbox_post(&view->stills, host, parcel,
                   engine_read_last(view->engine, parcel->block->address)));
    return view_take_news(view, &view->stills);
}

static enum status take_up(baton_view *view, const struct view_frame *frame, const char **refusal)
{
    const struct settings now = engine_settings(view->engine);
    const struct settings wanted = settings_for(view, frame);
    if (wanted.picture != now.picture || !settings_are_comparable(&wanted, &now)) {
        if (frame->is_asked_for && view->has_pass && view->has_frame) // In case it is refused.
            TRY(keep_still(view));
        view->has_frame = false;
        TRY(change_on_any_path(view, wanted, refusal));
    }
    if (!*refusal) {
        view->content = frame->content;
        view->is_stale = false;
    }
    return STATUS_OK;
}

// Arrays ------------------------------------------------------------------------------------------

static enum status note_geometry(baton_view *view)
{
    const struct parcel *parcel = view->shapes.taken;
    struct geometry_header header;
    if (parcel->block->device == ON_HOST)
        memcpy(&header, parcel->block->address, sizeof header);
    else
        TRY(block_copy(parcel->block, &(struct block){&header, .device = ON_HOST}, sizeof header));
    view->geometry = parcel->label.geometry;
    view->geometry.version = parcel->number;
    memcpy(view->geometry.origin, header.origin, sizeof header.origin);
    view->viewer.camera.is_free = true;
    if (!view->has_chosen_camera)
        frame_geometry(&view->viewer.camera, &view->framing, &header,
                       engine_settings(view->engine).size);
    return STATUS_OK;
}

enum status view_take_news(baton_view *view, struct inbox *inbox)
{
    enum news news = NEWS_NONE;
    TRY(inbox_look(inbox, &news));
    if (news != NEWS_READY)
        return STATUS_OK;
    TRY(engine_flush(view->engine));
    inbox_take(inbox);
    view->arrays_drawn += inbox != &view->stills;
    return inbox == &view->shapes ? note_geometry(view) : STATUS_OK;
}

// Puts the frame's array where the running path needs it.
static enum status place_array(baton_view *view, struct frame_request *request)
{
    const enum path_id path = engine_settings(view->engine).path;
    const bool is_geometry = view->content == CONTENT_GEOMETRY;
    const bool is_on_gpu = is_geometry ? path_shares_buffers(path) : path != PATH_CPU;
    struct inbox *inbox = inbox_for(view, view->content);
    void *memory = NULL;
    TRY(inbox_memory_on(inbox, is_on_gpu ? engine_path(view->engine, path).cuda->device : ON_HOST,
                        &memory));
    if (is_geometry) {
        request->geometry = view->geometry;
        request->geometry.data = (struct geometry_header *)memory + 1;
    } else {
        view->image = inbox->taken->label.image;
        view->image.pixels = memory;
    }
    return STATUS_OK;
}

// Frames ------------------------------------------------------------------------------------------

static enum status make_frame(baton_view *view, struct frame_request request, bool moves_on)
{
    struct viewer *viewer = &view->viewer;
    if (view_has_window(view))
        return viewer_make_frame(viewer, request);
    viewer->seconds += moves_on && view->render_count > 0 ? HEADLESS_STEP_SECONDS : 0;
    request.seconds = viewer->seconds;
    request.step_seconds = (float)HEADLESS_STEP_SECONDS;
    request.camera = &viewer->camera;
    return engine_make_frame(view->engine, request);
}

enum status view_draw(baton_view *view, struct view_frame frame, const char **refusal)
{
    struct frame_request request = {.pass = frame.pass};
    *refusal = NULL;
    TRY(take_up(view, &frame, refusal));
    if (*refusal)
        return STATUS_OK;
    if (view_has_window(view))
        TRY(viewer_take_input(&view->viewer));
    if (view_has_window(view) && window_system_is_lost()) // It closes once this job is over.
        return STATUS_OK;
    if (frame.content != CONTENT_STILL) // The keys may have changed them.
        view->effects[frame.content] = engine_settings(view->engine).effects;
    if (inbox_for(view, frame.content)->taken)
        TRY(place_array(view, &request));

    view->drawn_at = clock_us();
    view->has_frame = true;
    view->has_pass = frame.is_asked_for && frame.pass.run;
    TRY(make_frame(view, request, frame.is_asked_for));
    view_publish(view);
    return STATUS_OK;
}

static enum status draw_unasked(baton_view *view, enum content content, const char **refusal)
{
    struct view_frame frame = {.content = content};
    if (content >= CONTENT_LIGHT && inbox_for(view, content)->taken) {
        frame.needs = (struct pass_needs){.on_cuda = true, .on_host = true};
        frame.pass = (struct pass){fit_image, view, .covers_stamps = true};
    }
    return view_draw(view, frame, refusal);
}

enum status view_redraw(baton_view *view)
{
    struct inbox *inbox = view_inbox(view);
    const uint64_t drawn = view->arrays_drawn;
    enum content content = view->content;
    TRY(view_take_news(view, inbox));
    if (view->arrays_drawn > drawn) {
        content = inbox == &view->shapes               ? CONTENT_GEOMETRY
                  : inbox->taken->label.image.is_light ? CONTENT_LIGHT
                                                       : CONTENT_IMAGE;
    } else if (view->has_pass) {
        content = CONTENT_STILL;
        if (view->has_frame)
            TRY(keep_still(view));
    }

    const char *refusal = NULL;
    TRY(draw_unasked(view, content, &refusal));
    if (refusal && content != CONTENT_STILL) {
        pthread_mutex_lock(&view->lock);
        snprintf(view->failure, sizeof view->failure, "%s", refusal);
        view->has_refused = true;
        pthread_mutex_unlock(&view->lock);
        TRY(draw_unasked(view, CONTENT_STILL, &refusal));
    }
    return refusal ? FAIL(STATUS_UNAVAILABLE, "%s", refusal) : engine_flush(view->engine);
}

enum status view_read(baton_view *view, struct snapshot *out)
{
    enum news news = NEWS_NONE;
    TRY(inbox_look(view_inbox(view), &news));
    if (news == NEWS_READY || !view->has_frame || (view->is_stale && !view->has_pass))
        TRY(view_redraw(view));

    const struct extent size = engine_settings(view->engine).size;
    out->size = (struct extent){0};
    TRY(block_fit(&out->pixels, ON_HOST, extent_pixels(size) * DISPLAY_PIXEL_BYTES));
    TRY(engine_read_last(view->engine, out->pixels->address));
    out->size = size;
    return STATUS_OK;
}

enum status snapshot_save(const struct snapshot *snapshot, const char *name)
{
    struct output_file file;
    TRY(output_file_open(&file, name));
    if (write_png(file.stream,
                  &(struct saved_frame){snapshot->size, .pixels = snapshot->pixels->address}) ==
        STATUS_OK)
        return output_file_commit(&file);
    output_file_discard(&file);
    return FAIL_WITHIN(STATUS_FAILED, "cannot write %s", name);
}
