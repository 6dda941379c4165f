#include "modules.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "alpha.fatbin.h"
#include "arrays.fatbin.h"
#include "baselines.fatbin.h"
#include "bloom.fatbin.h"
#include "develop.fatbin.h"
#include "disc.fatbin.h"
#include "exposure.fatbin.h"
#include "rows.fatbin.h"
#include "separable.fatbin.h"
#include "sharpen.fatbin.h"
#include "user.cuh.h"
#include "user_maths.cuh.h"

#ifdef BATON_WITH_WIDE_HANDLES
#include "wide_handles.fatbin.h"
#endif

struct fatbin module_fatbin(enum plan_module module)
{
    static const struct fatbin fatbins[PLAN_BUILT_IN_MODULES] = {
        [PLAN_MODULE_ALPHA] = {alpha_fatbin, sizeof alpha_fatbin},
        [PLAN_MODULE_SEPARABLE] = {separable_fatbin, sizeof separable_fatbin},
        [PLAN_MODULE_DISC] = {disc_fatbin, sizeof disc_fatbin},
        [PLAN_MODULE_EXPOSURE] = {exposure_fatbin, sizeof exposure_fatbin},
        [PLAN_MODULE_BLOOM] = {bloom_fatbin, sizeof bloom_fatbin},
        [PLAN_MODULE_DEVELOP] = {develop_fatbin, sizeof develop_fatbin},
        [PLAN_MODULE_SHARPEN] = {sharpen_fatbin, sizeof sharpen_fatbin},
        [PLAN_MODULE_BASELINES] = {baselines_fatbin, sizeof baselines_fatbin},
        [PLAN_MODULE_ROWS] = {rows_fatbin, sizeof rows_fatbin},
    };
    return fatbins[module];
}

struct fatbin wide_handles_module(void)
{
#ifdef BATON_WITH_WIDE_HANDLES
    return (struct fatbin){wide_handles_fatbin, sizeof wide_handles_fatbin};
#else
    return (struct fatbin){0};
#endif
}

const void *arrays_module(void)
{
    return arrays_fatbin;
}

char *user_prelude(void)
{
    char *text = calloc(sizeof user_maths_cuh + sizeof user_cuh + 1, 1);
    if (text) {
        memcpy(text, user_maths_cuh, sizeof user_maths_cuh);
        memcpy(text + sizeof user_maths_cuh, user_cuh, sizeof user_cuh);
    }
    return text;
}

// NVRTC words a clash of names in several ways. It uses none of them for a call with wrong
// arguments.
static bool tells_of_collision(const char *log, const char *name, int length)
{
    static const char *const starts[] = {"\"", "\"baton::"};
    static const char *const ends[] = {"has already been declared", "(declared at", "is intended",
                                       "matches the required type", "is not a type name"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        for (size_t j = 0; j < sizeof ends / sizeof *ends; j++) {
            char words[128];
            snprintf(words, sizeof words, "%s%.*s\" %s", starts[i], length, name, ends[j]);
            if (strstr(log, words))
                return true;
        }
    }
    return false;
}

bool user_prelude_give_way(char *prelude, const char *log)
{
    static const char offer[] = "\nusing baton::";
    bool has_changed = false;
    for (char *line = strstr(prelude, offer); line; line = strstr(line + 1, offer)) {
        const char *name = line + strlen(offer);
        if (tells_of_collision(log, name, (int)strcspn(name, ";"))) {
            line[1] = line[2] = '/';
            has_changed = true;
        }
    }
    return has_changed;
}
