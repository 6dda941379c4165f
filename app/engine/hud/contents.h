// What the HUD shows, apart from the times.
#pragma once

#include "base/settings.h"

struct hud_help {
    const char *keys, *meaning;
};

struct hud_contents {
    struct settings settings;
    const char *refusals[PATH_COUNT]; // Empty for a path that has not failed.
    const char *gpu;
    const char *cuda_gpu; // Empty on a path with no CUDA context.
    float scale;
    int split;                // Its column, or 0.
    const char *kernel_error; // Empty or NULL if there is none.
    uint32_t green_sms;
    bool shows_panel, is_paused, is_capturing;
    struct hud_help help[32]; // Empty unless the help is open.
    int help_count;
};
