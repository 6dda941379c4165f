// The paths, the graphics APIs under them, and the settings that say which path is running. Each is
// opened at its first use and then kept, so that going back to it is quick. Only one path holds a
// scene's images, and it keeps them while an image is shown. No frame may be in flight during these
// calls.
#pragma once

#include "paths/path.h"

#define REFUSAL_BYTES 768

// Zeroed, with `setup` and `display` set, it is ready to open.
struct path_set {
    struct setup setup;
    struct display *display;
    struct settings settings;
    uint32_t picture_count;
    struct exposure exposure;
    bool forgets_exposure; // At the next change.

    struct graphics *graphics[API_COUNT];
    struct path *paths[PATH_ID_COUNT];
    struct path *scene;             // The one of `paths` that is prepared, if any.
    struct settings scene_settings; // What `scene` is prepared for.
    struct path *images;            // The path for images, which has its own exposure.
    enum path_id images_id;
    struct exposure image_exposure;
    char refusals[PATH_ID_COUNT][REFUSAL_BYTES]; // Why each last failed, or empty.
    bool may_work_again[PATH_ID_COUNT]; // The path had started, so other settings may suit it.
    char settings_refusal[LINE_BYTES];  // Why a change that kept the path failed.
};

// Each function behaves as engine.h describes its counterpart, such as engine_open.
enum status path_set_open(struct path_set *set, struct settings settings);
enum status path_set_change(struct path_set *set, struct settings settings, const char **refusal);
enum status path_set_make_current(struct path_set *set, bool is_current);
void path_set_close(struct path_set *set);

static inline struct path *path_set_running(const struct path_set *set)
{
    return set->settings.source == SOURCE_SCENE ? set->scene : set->images;
}
