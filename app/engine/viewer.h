// A screen on the engine, which is a window or a browser, with the HUD, the camera and the keys.
#pragma once

#include "engine/comparison.h"
#include "engine/engine.h"
#include "engine/hud/hud.h"
#include "engine/live_kernel.h"
#include "engine/program_controls.h"
#include "engine/remote.h"
#include "gpu/window/display.h"

struct viewer_params {
    struct window_params window;
    struct server_params server; // With an address, there is no window.
    bool has_given_size;         // If set, frames do not follow a tab's size.
    bool is_headless; // Though it is watched, the caller sets the size, the time and the pace.
    bool shows_panel;
    bool leaves_keys; // All keys but Esc are left to the caller.
    bool is_view;     // A view has no kernel, LUT, captures or dropped files.
    struct chosen_effects chosen;
    // What the L and K keys turn on. Either may be NULL.
    const struct lut *lut;
    struct live_kernel *kernel;
};

struct viewer {
    struct viewer_params params; // The keys can change some of the fields.
    struct engine_params caller; // The caller's callbacks.
    struct engine *engine;
    struct display display; // For a browser, only its input is used.
    struct remote remote;
    struct hud hud;
    struct camera camera;

    // Only the program uses this group.
    struct program_controls program_controls;
    struct comparison comparison;

    // Only a view uses this group. A view gives its controls to the display's input.
    struct hud_notes notes;
    bool wants_framing; // A key asks the view to frame its geometry again.
    bool holds_image;   // A drag and the wheel leave the image alone.

    struct control_list controls; // A copy. If its title is empty, the window's names the path.
    bool is_paused, shows_help;
    float split;                // The share of the width that is shown with no effects.
    float bloom;                // The strength that the B key restores.
    struct extent refused_size; // The size that a resize last failed for, until another is asked.
    double seconds, stepped_at;

    // The caller writes the files for the P and C keys. toggle_capture gets the caller's context.
    bool wants_screenshot, is_capturing;
    enum status (*toggle_capture)(void *context);
};

// Takes a zeroed viewer, and opens the engine for it, as engine_open does. For a window, the window
// system must have started. Close the engine first, and then the viewer, even if this fails.
enum status viewer_open(struct viewer *viewer, const struct viewer_params *params,
                        struct engine_params engine, struct engine **out);
void viewer_close(struct viewer *viewer);

// Waits for the next frame's turn, and then reads and acts on the input, so that it is fresh.
enum status viewer_take_input(struct viewer *viewer);

// False while the window is minimised, or once it has been asked to close.
bool viewer_wants_frame(const struct viewer *viewer);

// Makes a frame at the screen's size. The caller gives the pass, the geometry or the images, and
// this fills in the rest. The frame is kept if a screenshot is wanted.
enum status viewer_make_frame(struct viewer *viewer, struct frame_request request);

// Takes a browser's input. A window's input comes when the window system is polled.
void viewer_poll_remote(struct viewer *viewer);

bool viewer_is_minimised(const struct viewer *viewer);

struct mouse viewer_mouse(const struct viewer *viewer);

// Whether the user may zoom and pan what is shown.
bool viewer_can_zoom(const struct viewer *viewer);
