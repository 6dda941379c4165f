// One run of the program: an engine, the files that feed it, and the files that it fills.
#pragma once

#include "commands/options/options.h"
#include "engine/viewer.h"
#include "lut.h"
#include "scene/picture.h"

// For the line that a run ends with.
struct summary {
    struct frame_record latest;
    uint64_t frames;
    struct deadline_stats deadlines;
    bool has_used[PATH_ID_COUNT];
};

// Zeroed, with its options set and any picture in pictures[0], it is ready to open.
struct run {
    struct options options;
    struct picture pictures[2]; // The engine keeps one until it has taken the other.
    struct lut lut;
    struct live_kernel kernel;
    struct file_name dropped_file, capture_name; // Storage for names that `options` points to.

    struct engine *engine;
    struct viewer viewer; // Only in a window.
    struct snapshot snapshot;
    struct recorder recorder;
    struct recorder key_report; // Of the frames since C was pressed. It is zeroed between captures.
    struct summary summary;
};

// Reads the effects' files, opens the captures, and fills in the setup and the settings.
enum status run_start(struct run *run, struct engine_params *params);

// Calls run_start, and then opens the engine. `params` has the command's callbacks.
enum status run_open(struct run *run, struct engine_params params);

// Call after run_start or run_open, with the status so far. After a failure it keeps the captures,
// and if the GPU then holds up the teardown, it ends the program.
enum status run_close(struct run *run, enum status status);

// Adds a frame to the summary and the captures. As the engine's callback, its context is the run.
enum status run_record(void *context, const struct frame_record *record);

// Call before each frame. Switches to the next path if --cycle says that it is time.
enum status run_cycle_if_due(struct run *run);

// The one of run->pictures that the engine does not have.
struct picture *run_spare_picture(struct run *run);
// Calls engine_change, and then frees the picture that the engine is not using.
enum status run_change_picture(struct run *run, struct settings settings, const char **refusal);

// Makes the file the scene. If it cannot be shown, the user is told, and the scene stays.
enum status run_open_picture(struct run *run, const char *file);

// Saves the last frame, which must have been kept.
enum status run_save_frame(struct run *run, const char *name);

// Describes the run as it is now, for captures that have just been opened.
enum status run_describe(struct run *run);

void summary_print(const struct summary *summary, const struct options *options);

// Gives a notice if a frame that is saved with the present settings lacks the picture's glow.
void run_mention_lost_light(const struct run *run);
