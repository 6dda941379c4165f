// Everything that a run needs, and the frames in flight through it.
#pragma once

#include "cli/options.h"
#include "paths/path.h"
#include "timing/timings.h"

struct frame_in_flight {
    struct frame frame;
    double started_at; // On clock_us().
    double cpu_us;
};

struct session {
    const struct options *options;
    struct timings timings;
    struct camera camera;
    struct window window;

    struct gpu gpu;
    struct presenter *presenter;
    struct renderer renderer;
    struct frame_queue queue;
    struct path *path;

    struct extent size;
    struct frame_in_flight slots[MAX_SLOTS];
    uint64_t made, shown, finished; // Counts of frames; each trails the one before.
    double started_at, finished_at; // The first frame's start, and the latest one's end.
};

// Takes a zeroed struct, to be abandoned if this fails. `picture` may be NULL. COMMAND_WINDOW needs
// the window system started.
enum status session_open(struct session *session, const struct options *options,
                         const struct picture *picture);
enum status session_close(struct session *session);

// Closes after a failure that has been reported. It keeps the timings, and if the GPU then holds up
// the teardown, ends the program with `status`.
void session_abandon(struct session *session, enum status status);
