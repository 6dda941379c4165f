// What is behind <baton/view.h>. Unless a comment says otherwise, only the view's thread uses it.
#pragma once

#include <baton/view.h>

#include "engine/viewer.h"
#include "measure/captures/recorder.h"
#include "view/inbox.h"

#define DEFAULT_VIEW_SIZE ((struct extent){1280, 720})

// What a frame is of. Each has effects of its own.
enum content {
    CONTENT_SCENE,
    CONTENT_GEOMETRY,
    CONTENT_LIGHT, // A linear image.
    CONTENT_IMAGE,
    CONTENT_STILL, // The last frame again, since its pass cannot be run again. At first, black.
    CONTENT_COUNT,
};

// A frame that has been read. Zeroed, there is none.
struct snapshot {
    struct block *pixels;
    struct extent size;
};

struct baton_view {
    // Fixed once it has opened.
    pid_t process;
    uint32_t flags;
    enum path_id asked_path;
    struct extent asked_size; // Zeroed for the default.
    double period_us;
    char title[256], device[64];

    // The callers'.
    _Atomic double render_due_at;
    atomic_bool has_told_of_failure;
    pthread_mutex_t posting; // Held while an array goes into an inbox.

    // Both threads use these.
    struct converter converter;
    struct inbox images, shapes;
    atomic_bool shows_images; // The latest call was to show one.
    atomic_bool is_open, should_close;
    _Atomic double called_at; // On clock_us(), as are the other times.
    pthread_mutex_t lock;     // For the next four.
    baton_view_state state;
    enum status status;
    char failure[LINE_BYTES];
    bool has_refused; // An array, after its call had returned. `failure` says why.

    struct baton_view *next;
    struct engine *engine; // NULL once it has been shut.
    struct viewer viewer;  // With no window, only its camera and its time are used.
    struct recorder recorder;
    bool has_window_system, is_destroyed;

    enum content content;
    struct effects effects[CONTENT_COUNT];
    bool has_frame; // Since the engine's settings last changed.
    bool has_pass;  // The last frame had one of the caller's.
    bool is_stale;  // The caller has changed a setting since that frame.
    uint64_t render_count, arrays_drawn;
    double drawn_at;

    struct stored_image image; // The frame's, where its path needs it.
    struct geometry geometry;
    struct camera framing;  // Where the camera was last put to frame the geometry.
    bool has_chosen_camera; // Through baton_view_set_camera.

    struct inbox stills;
    struct snapshot snapshot; // What baton_view_read gives, so it changes only in that call.
    struct snapshot last;     // For the P key, and from when the user closed the window.
};

static inline bool view_has_window(const baton_view *view)
{
    return !(view->flags & BATON_VIEW_HEADLESS);
}

// views.c: the life of each view, on the thread. To start, shut or end one, focus it first.

double views_tend(void);
// Makes its contexts the current ones.
enum status view_focus(baton_view *view);
enum status view_start(baton_view *view, const baton_view_params *params);
// Closes its window and its engine, and saves its captures.
enum status view_shut(baton_view *view);
// Ends the view, if the status is a failure, and passes that on. If the display has gone, the
// window counts as closed instead.
enum status view_end_if_failed(baton_view *view, enum status status);
void view_unlist(baton_view *view);
void views_forget(void);

// frames.c

extern const struct picture black_picture;

struct view_frame {
    enum content content;
    struct pass_needs needs;
    struct pass pass;
    bool is_asked_for; // By baton_view_render.
};

// If no path can make such a frame, *refusal says why, and the view can go on.
enum status view_draw(baton_view *view, struct view_frame frame, const char **refusal);
// Takes the inbox's newest parcel, if it has one that is ready.
enum status view_take_news(baton_view *view, struct inbox *inbox);
// With no call from the caller: any such parcel, or else what was drawn last.
enum status view_redraw(baton_view *view);
// The last frame, once all that is ready has been drawn.
enum status view_read(baton_view *view, struct snapshot *out);
enum status snapshot_save(const struct snapshot *snapshot, const char *name);
// The inbox of the caller's latest call.
struct inbox *view_inbox(baton_view *view);

// publish.c

void view_publish(baton_view *view);
