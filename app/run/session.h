// Everything that a run needs, and the frames in flight through it.
#pragma once

#include "hud/hud.h"
#include "run/switchboard.h"
#include "timing/timings.h"

struct frame_in_flight {
    struct frame frame;
    double started_at; // On clock_us().
    double cpu_us;
};

struct session {
    struct options options;      // A window's keys change them.
    char dropped_file[PATH_MAX]; // What options.image then points to.
    uint32_t drop_count;
    struct timings timings;
    struct camera camera;
    float split;            // The share of the width that is shown with no effects.
    uint32_t ballast_steps; // As in struct frame.

    bool has_window;
    struct display display;
    struct hud hud;
    struct switchboard board;
    bool has_used[PATH_ID_COUNT];

    struct frame_in_flight slots[MAX_SLOTS];
    uint64_t made, shown, finished; // Counts of frames; each trails the one before.
    double started_at, finished_at; // The first frame's start, and the latest one's end.
    struct {
        enum path_id path;
        double completed_at;
    } latest; // Of the frame that finished last.
};

// Takes a zeroed struct, to be abandoned if this fails, and takes over `picture`, which is empty
// for the built-in scene. COMMAND_WINDOW needs the window system started.
enum status session_open(struct session *session, const struct options *options,
                         struct picture *picture);
enum status session_close(struct session *session);

// Closes after a failure that has been reported. It keeps the timings, and if the GPU then holds up
// the teardown, ends the program with `status`.
void session_abandon(struct session *session, enum status status);

// Describes the run as it is now, beside timings that have just been opened.
void session_describe(struct session *session);

// One line on stderr, and in the HUD if there is one.
PRINTF_LIKE(2) void session_tell(struct session *session, const char *format, ...);
