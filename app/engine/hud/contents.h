// What the HUD shows, apart from the times.
#pragma once

#include "base/input.h"
#include "base/settings.h"

// What a view has to say of its arrays. Zeroed, there is nothing.
struct hud_notes {
    const struct image_set *set; // Each image gets its caption and its colour bar.
    bool are_of_images;          // Otherwise the set is of geometry's colours.
    char under_pointer[256], advice[320];
};

struct hud_help {
    const char *keys, *meaning;
};

struct hud_contents {
    struct settings settings;
    const char *refusals[PATH_COUNT]; // Empty for a path that has not failed.
    const char *gpu;
    const char *cuda_gpu; // Empty on a path with no CUDA context.
    float scale;
    int split;                    // The split's column, or 0.
    const char *standing_message; // Empty if there is none.
    const struct hud_notes *notes;
    const struct control_list *controls;
    const struct input *input;
    uint32_t green_sms;
    bool is_in_page; // A browser's page shows the controls, text and pointer's values itself.
    bool is_program; // A view leaves every click on the panel to its caller.
    bool shows_panel, is_paused, is_capturing, is_measuring;
    struct hud_help help[32]; // Empty unless the help is open.
    int help_count;
};
