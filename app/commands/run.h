// Everything that a run needs, and the frames in flight through it.
#pragma once

#include "engine/hud/hud.h"
#include "engine/live_kernel.h"
#include "engine/path_set.h"
#include "engine/schedule.h"
#include "lut.h"
#include "measure/captures/recorder.h"

struct frame_request {
    double seconds;
    float step_seconds;
    const struct overlay *overlay; // As in struct frame. With one, the frame cannot be read back.
    const char *save_as;
    uint8_t *copy_to; // Gets the frame's RGBA8 pixels.
    bool is_unrecorded;
    uint32_t round;
};

struct frame_in_flight {
    struct frame_request request;
    struct frame frame;
    struct frame_record record;
};

struct session {
    struct options options;      // A window's keys change them.
    char dropped_file[PATH_MAX]; // What options.image then points to.
    uint32_t drop_count;
    struct extent refused_size; // The latest that a resize failed for, until another is asked.
    struct lut lut;             // What options.effects points to, while these two are on.
    struct live_kernel kernel;
    struct recorder recorder;
    struct camera camera;
    float split;         // The share of the width that is shown with no effects.
    uint32_t load_steps; // As in struct frame.

    bool has_window;
    struct display display;
    struct hud hud;
    struct switchboard board;
    struct schedule schedule;
    struct deadline_stats deadlines, steadiness_since_pause;
    bool has_used[PATH_ID_COUNT];

    struct frame_in_flight slots[MAX_SLOTS];
    uint64_t made, shown, finished; // Counts of frames; each trails the one before.
    double started_at;              // When the first was begun, on clock_us().
    bool has_paused;                // Since the last frame was made.
    bool has_turn;                  // The next frame has waited for it already.
    struct frame_deadline turn;
    struct frame_record latest; // Of the frame that finished last.
};

// Takes a zeroed struct, to be abandoned if this fails, and takes over `picture`, which is empty
// for the built-in scene. COMMAND_WINDOW needs the window system started.
enum status session_open(struct session *session, const struct options *options,
                         struct picture *picture);
enum status session_close(struct session *session);

// Closes after a failure that has been reported. It keeps the captures, and if the GPU then holds
// up the teardown, ends the program with `status`.
void session_abandon(struct session *session, enum status status);

// Saves the captures of a session whose process is about to end. Any thread may call it.
void session_salvage(void *context);

// Describes the run as it is now, for captures that have just been opened.
enum status session_describe(struct session *session);

struct conditions session_conditions(const struct session *session);

// One line on stderr, and in the HUD if there is one.
PRINTF_LIKE(2) void session_tell(struct session *session, const char *format, ...);
