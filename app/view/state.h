// What is behind <baton/view.h>. Unless a comment says otherwise, only the view's thread uses it.
#pragma once

#include <baton/view.h>

#include "base/limiter.h"
#include "engine/viewer.h"
#include "measure/captures/recorder.h"
#include "view/framing.h"
#include "view/inbox.h"

#define DEFAULT_VIEW_SIZE ((struct extent){1280, 720})

// What a frame is of. Each has effects of its own.
enum content {
    CONTENT_SCENE,
    CONTENT_GEOMETRY,
    CONTENT_LIGHT, // A linear image.
    CONTENT_IMAGE, // Until an image is shown, the frame is black.
    CONTENT_COUNT,
};

// What a drag and the wheel move.
enum {
    DRAG_BOTH,
    DRAG_IMAGE,
    DRAG_CAMERA,
    DRAG_NONE,
};

#define MOST_EVENTS 256

#define SHAPE_NAME_BYTES 96

struct named_shape {
    char name[SHAPE_NAME_BYTES]; // The callers' threads own `name` and `is_in_use`.
    bool is_in_use;
    struct inbox inbox;
    struct bulk bulk; // `bulk` and `room` describe the version that was last taken.
    size_t room;      // In the renderer's buffer.
};

struct baton_view {
    // Fixed once the view has opened.
    pid_t process;
    uint32_t flags;
    enum path_id asked_path;
    struct extent asked_size; // Zeroed for the default.
    double fps_period_us;     // 0 unless a rate was given.
    bool has_fixed_gpu, is_served;
    char url[384];

    // The callers' threads use these.
    atomic_bool has_told_of_failure;
    pthread_mutex_t posting; // Held while an array goes into an inbox.

    // Both threads use these.
    struct converter converter;
    struct inbox images;
    struct named_shape *named[MOST_SHAPES];
    atomic_int shape_count; // The count never falls.
    atomic_bool
        is_framing_due; // Geometry has been given since the thread last took any for the camera.
    atomic_bool geometry_moves_camera; // New geometry would move the camera or resize the frame.
    atomic_bool shows_images;          // The latest call was to show images.
    atomic_bool has_pass;              // The last frame had a pass, and no image has come since.
    atomic_bool shuns_kernels;         // Some array's struct place has had shuns_kernels set.
    atomic_bool is_open, should_close;
    atomic_int callers_gpu; // The first GPU array's GPU; until then, the current GPU, or -1.
    atomic_bool has_had_gpu_array;
    _Atomic double screen_period_us; // How soon one array may follow another onto the screen.
    atomic_int drag;
    struct controls controls;
    pthread_mutex_t lock; // Guards the fields from `events` to `has_refused`.
    baton_view_event events[MOST_EVENTS];
    uint64_t events_added, events_taken;
    struct limiter callers_turns;
    baton_view_state state;
    enum status status;
    char failure[LINE_BYTES];
    bool has_refused; // An array was refused after its call had returned. `failure` says why.

    struct baton_view *next;
    struct engine *engine; // NULL once the view has been shut.
    struct viewer viewer;  // With no screen, only its camera and its time are used.
    struct recorder recorder;
    struct phrase device; // The engine's, or empty.
    int followed_gpu;     // The callers_gpu that the view last followed.
    bool has_window_system, is_destroyed;

    enum content content;
    struct effects effects[CONTENT_COUNT];
    struct pass_needs pass_needs; // The last frame's.
    bool is_frozen;               // The last frame cannot be remade, so a repaint shows `still`.
    bool is_stale;                // The caller has changed a setting since the last frame.
    uint64_t render_count, arrays_drawn;
    struct limiter screen_turns;
    double drawn_at;
    bool was_asked_for; // baton_view_render asked for the last frame.

    struct image_set shown;   // `shown`, `colours` and `shapes` point into the last taken buffers.
    struct image_set colours; // A shape's, for the colour bar.
    struct shape shapes[MOST_SHAPES];
    bool has_geometry, has_undrawn_shapes;
    bool has_told_of_blank_alpha, has_told_of_clipping;
    struct camera framing; // Where the camera was last put to frame the geometry.
    struct camera home;    // Where the camera started, or the caller last put it.
    bool has_chosen_camera;

    struct snapshot still;
    struct snapshot snapshot; // What baton_view_read gives, so it changes only in that call.
    struct snapshot last;     // The last frame, kept when the window closed.
};

static inline bool view_is_headless(const baton_view *view)
{
    return view->flags & BATON_VIEW_HEADLESS;
}

// A screen is a window or a browser. With neither, the view's viewer is not open.
static inline bool view_has_screen(const baton_view *view)
{
    return view->is_served || !view_is_headless(view);
}

static inline bool view_has_window(const baton_view *view)
{
    return !view->is_served && !view_is_headless(view);
}

// views.c: the life of each view, on the thread. To start, shut or end one, focus it first.

double views_tend(void);
// Makes the view's contexts the current ones.
enum status view_focus(baton_view *view);
enum status view_start(baton_view *view, const baton_view_params *params);
// Closes the view's window, its engine and its captures.
void view_shut(baton_view *view);
// If the status is a failure, ends the view and returns that failure. If the display has gone, the
// window counts as closed instead.
enum status view_end_if_failed(baton_view *view, enum status status);
void view_unlist(baton_view *view);
void views_forget(void);

// frames.c

// The settings that a view opens with, which need no CUDA context unless its path was named.
struct settings view_blank_settings(const baton_view *view, struct settings from);
// For baton_view_render. If no path can make such a frame, *refusal says why, and the view goes on.
enum status view_render(baton_view *view, struct pass_needs needs, struct pass pass,
                        const char **refusal);
// Draws what view_look finds ready, or else what was drawn last.
enum status view_redraw(baton_view *view);
// Draws any arrays that are ready, and then reads the last frame.
enum status view_read(baton_view *view, struct snapshot *out);

// contents.c. view_look, view_has_more_coming and view_await_arrays look only at what the caller's
// latest call was for: images, or shapes.

// Says whether there are new arrays to draw without waiting for a call from the caller.
enum status view_look(baton_view *view, enum upload_state *out);
bool view_has_more_coming(baton_view *view);
// Any thread may call view_await_arrays.
enum status view_await_arrays(baton_view *view);

// Both take the newest arrays that are ready. `awaits` first waits for the last that were given.
enum status view_take_images(baton_view *view);
enum status view_take_shapes(baton_view *view, bool awaits);

size_t view_geometry_room(const baton_view *view);
// Gives the shape's vertices and indices, on that device.
enum status view_shape_data(struct named_shape *named, int device, const void **out);
// Puts a frame's arrays where the running path needs them. The caller may have filled that GPU.
enum status view_fetch_arrays(baton_view *view, enum content content);
// After a refusal, empties the shapes that outgrew their room, so that the others can be drawn.
void view_drop_outgrown_shapes(baton_view *view);

// cameras.c

bool view_follows_geometry(const baton_view *view);
// Frames the shapes, unless the camera has been chosen or moved. If a shape has come or gone, the
// framing starts afresh, or it would depend on which shape happened to be taken first.
void view_follow_geometry(baton_view *view, bool has_other_shapes);
// Acts on the user's key, or double click.
void view_follow_user(baton_view *view, enum content content);

// notes.c

// Tells the log of what is amiss in a set that has just been taken, once for each kind.
void view_check_values(baton_view *view, const struct image_set *set);
// Tells the viewer what the next frame is of, and so what the HUD is to say of it.
enum status view_write_notes(baton_view *view, enum content content);
baton_view_pixel view_pixel_under_pointer(const baton_view *view);

// publish.c

void view_publish(baton_view *view);
// Queues an event for the caller. This is struct input's on_event callback.
void view_add_event(void *context, const struct event *event);
