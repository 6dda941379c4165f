// The engine makes frames: it renders, runs the effects on one of the paths, and presents. Every
// front end calls it. It writes no file and prints nothing: a call that fails returns a status with
// the failure recorded, and the rest goes to the callbacks or out as a notice.
#pragma once

#include "base/frame.h"
#include "gpu/cuda/description.h"
#include "gpu/description.h"
#include "gpu/memory/block.h"
#include "measure/frame_record.h"

struct engine;

struct mouse {
    float x, y; // From the frame's centre, in pixels.
    bool is_down;
};

struct frame_request {
    double seconds;              // Scene time,
    float step_seconds;          // and how far it has moved since the frame before.
    const struct camera *camera; // NULL for where it starts.
    int32_t split;               // Columns to the left of this get no effects.
    struct mouse mouse;
    struct pass pass; // Give `pass`, `geometry` and `shown` if the settings call for them.
    struct geometry geometry;
    const struct image_set *shown; // It lasts for as long as the frame may be read.
    struct look look;
    const struct overlay *overlay;
    bool is_kept; // For engine_read_last. In a window, that costs a copy.
};

// A frame that has been read. Zeroed, there is none. Drop its block when you are done.
struct snapshot {
    struct block *pixels; // RGBA8, or RGBA16F if the effects keep the light.
    struct settings settings;
};

struct engine_params {
    struct setup setup;
    // PATH_AUTO takes the first path that works, and says which and why. No other falls back.
    struct settings settings;
    struct display *display; // NULL for no window. It must outlive the engine.

    // Either callback may be NULL. on_frame gets each frame, in order, from within the call that
    // waits for it, and that call returns on_frame's failure. on_message gets what engine_tell
    // says.
    enum status (*on_frame)(void *context, const struct frame_record *record);
    void (*on_message)(void *context, const char *line);
    void *context;
};

// Call engine_close even if engine_open fails. Until then, engine_path says how far opening got.
// Closing drops any frames in flight, and calls no callback.
enum status engine_open(const struct engine_params *params, struct engine **out);
void engine_close(struct engine **engine);

// Waits for the frame's turn, queues it, and shows the one that is --lag frames older.
enum status engine_make_frame(struct engine *engine, struct frame_request request);

// Only waits for the next frame's turn (a free slot, and --fps), so that input can be read after.
enum status engine_await_turn(struct engine *engine);

// Shows and waits for every frame in flight, and pauses any background work. `last` may be NULL.
enum status engine_finish(struct engine *engine, struct frame_record *last);

// Like engine_finish, for a caller that has no next frame yet, but has not paused.
enum status engine_flush(struct engine *engine);
bool engine_has_frames_in_flight(const struct engine *engine);

// Whether a frame has been made since the last change.
bool engine_has_frame(const struct engine *engine);
// Waits for the last frame, which must have been kept, and gives it with no HUD. Images are given
// with a plain look.
enum status engine_read_last(struct engine *engine, struct snapshot *out);
// Like engine_read_last, but images keep their look. Call it straight after making the frame.
enum status engine_read_as_shown(struct engine *engine, struct snapshot *out);

// Engines can share a thread. Only the current one may be called.
enum status engine_make_current(struct engine *engine, bool is_current);

// Finishes the frames in flight, and takes up the settings, which must pass settings_check. If they
// cannot be had, the old ones come back, and until the next change *refusal says why; otherwise it
// is NULL. If `refusal` is NULL, a refusal is a failure. After a failure, the engine can only be
// closed.
enum status engine_change(struct engine *engine, struct settings settings, const char **refusal);

// Closes the paths and the graphics, and opens them on another GPU. After a failure, the engine can
// only be moved again, or closed.
enum status engine_move(struct engine *engine, const char *device, struct settings settings);

// Prepares the same settings again, in new images and with no exposure carried over.
enum status engine_start_afresh(struct engine *engine);

struct settings engine_settings(const struct engine *engine);
uint64_t engine_frame_count(const struct engine *engine); // Frames made, finished or not.

struct path_state {
    const char *refusal;                 // Why it last failed to start, or empty.
    const struct gpu_description *gpu;   // NULL until its API has opened.
    const struct cuda_description *cuda; // NULL unless it has started.
};
struct path_state engine_path(const struct engine *engine, enum path_id id);

// A notice that a window should show too.
PRINTF_LIKE(2) void engine_tell(struct engine *engine, const char *format, ...);
