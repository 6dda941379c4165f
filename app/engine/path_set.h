// The paths, the graphics APIs under them, and which path is running. Each is opened at its first
// use and then kept, so that going back to it is quick. Only the running path holds frame images.
// No frame may be in flight during any of these calls.
#pragma once

#include "paths/path.h"
#include "stages/graphics.h"

#define REFUSAL_BYTES 768

enum graphics_api {
    API_VULKAN,
    API_OPENGL,
    API_COUNT,
};

static inline enum graphics_api api_of(enum path_id id)
{
    return id == PATH_GL ? API_OPENGL : API_VULKAN;
}

struct switchboard {
    const struct options *options; // Its effects, slots and vsync are read at each refresh.
    struct display *display;       // NULL when headless.
    struct picture picture;        // With no pixels, the scene is the built-in one.
    struct extent size;
    bool vsync;
    struct exposure exposure;
    bool forgets_exposure; // At the next refresh, because the scene is new.

    struct graphics *graphics[API_COUNT];
    bool has_scene[API_COUNT];
    const struct graphics *prepared; // For this scene, size and vsync.
    struct path *paths[PATH_ID_COUNT];
    char refusals[PATH_ID_COUNT][REFUSAL_BYTES]; // Why each last failed, or empty.
    bool has_started[PATH_ID_COUNT];             // Whether it got that far before its refusal.
    enum path_id current;
};

// Starts the path that the options name, at 1x1. PATH_AUTO takes the first that works, and says
// which and why; any other never falls back. It takes over `picture`. `display` may be NULL.
enum status switchboard_open(struct switchboard *board, const struct options *options,
                             struct display *display, struct picture *picture);
void switchboard_close(struct switchboard *board);

// A path that cannot start is no failure: it gets a refusal, and the current one carries on.
enum status switchboard_switch(struct switchboard *board, enum path_id id);

// For a new size, effects or vsync.
enum status switchboard_refresh(struct switchboard *board, struct extent size);

// Takes over `picture` if it succeeds, and a refresh is then due. Otherwise nothing changes.
enum status switchboard_set_picture(struct switchboard *board, struct picture *picture);

struct path *switchboard_path(const struct switchboard *board);
struct graphics *switchboard_graphics(const struct switchboard *board);

// Vulkan's, or NULL if no path has needed it yet.
const struct gpu *switchboard_gpu(const struct switchboard *board);
