#include "files/formats/exr_layers.h"

#include <string.h>
#include <strings.h>

#include "base/text.h"

static const char *after_last_dot(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

// In any case. The list ends with NULL.
static bool is_among(const char *word, const char *const *list)
{
    while (*list && strcasecmp(word, *list) != 0)
        list++;
    return *list != NULL;
}

#define IS_AMONG(word, ...) is_among(word, (const char *[]){__VA_ARGS__, NULL})

// The full names of a layer's channels, by what they mean. One that it lacks is NULL.
struct meanings {
    const char *rgb[3], *xyz[3], *alpha, *chroma;
    const char *last; // That is not alpha,
    int count;        // and how many such there are.
};

static struct meanings meanings_in(const struct exr_part *part, const char *prefix)
{
    static const char *const words[3][3] = {
        {"R", "red", "X"}, {"G", "green", "Y"}, {"B", "blue", "Z"}};
    struct meanings found = {0};
    // Backwards, so that "R" wins over "r".
    for (int i = part->channel_count - 1; i >= 0; i--) {
        const char *name = part->channels[i];
        const char *word = after_last_dot(name);
        if (!starts_with(name, prefix) || word != name + strlen(prefix))
            continue;
        if (IS_AMONG(word, "A", "alpha")) {
            found.alpha = name;
            continue;
        }
        for (int axis = 0; axis < 3; axis++) {
            if (IS_AMONG(word, words[axis][0], words[axis][1]))
                found.rgb[axis] = name;
            if (IS_AMONG(word, words[axis][2]))
                found.xyz[axis] = name;
        }
        if (IS_AMONG(word, "RY", "BY"))
            found.chroma = name;
        found.last = name;
        found.count++;
    }
    return found;
}

static bool is_main(const struct exr_part *part, const char *prefix)
{
    char name[EXR_NAME_BYTES];
    snprintf(name, sizeof name, "%.*s", (int)(*prefix ? strlen(prefix) - 1 : strlen(part->name)),
             *prefix ? prefix : part->name);
    return IS_AMONG(after_last_dot(name), "", "Combined", "beauty", "rgba", "rgb", "color",
                    "colour", "C", "Ci", "image", "FinalImage", "main");
}

static void take(struct exr_layer *layer, enum layer_kind kind, const char *const colours[3],
                 const char *alpha)
{
    layer->kind = kind;
    for (int i = 0; i < 4; i++) {
        const char *name = i < 3 ? colours[i] : alpha;
        if (!name)
            continue;
        APPEND(layer->channels.names[i], "%s", name);
        APPEND(layer->description, "%s%s", *layer->description ? ", " : "", name);
    }
}

// The layer that `channel` is in.
static struct exr_layer layer_of(const struct exr_part *part, const char *channel)
{
    struct exr_layer layer = {.part = *part, .channels.part = part->index};
    const char *prefix = layer.channels.prefix;
    APPEND(layer.channels.prefix, "%.*s", (int)(after_last_dot(channel) - channel), channel);
    const struct meanings has = meanings_in(part, prefix);

    if (has.rgb[0] || has.rgb[1] || has.rgb[2]) {
        take(&layer, is_main(part, prefix) ? LAYER_MAIN_COLOUR : LAYER_COLOUR, has.rgb, has.alpha);
    } else if (has.xyz[0]) {
        take(&layer, LAYER_VECTORS, has.xyz, NULL);
    } else if (has.xyz[1] &&
               (!has.chroma || part->index == 0)) { // As OpenEXR reads no other's chroma.
        take(&layer, is_main(part, prefix) ? LAYER_MAIN_GREY : LAYER_GREY,
             (const char *[3]){has.xyz[1]}, has.alpha);
        layer.channels.has_chroma = has.chroma != NULL;
    } else if (has.count <= 1) {
        take(&layer, LAYER_ONE_CHANNEL, (const char *[3]){has.last ? has.last : has.alpha}, NULL);
    } else {
        APPEND(layer.description, "%s", channel);
    }
    if (*part->name)
        APPEND(layer.description, " of the part %s", part->name);
    return layer;
}

void exr_layer_keep_best(void *context, const struct exr_part *part)
{
    struct exr_layer *best = context;
    for (int i = 0; i < part->channel_count; i++) {
        const struct exr_layer layer = layer_of(part, part->channels[i]);
        if (layer.kind > best->kind || best->kind == LAYER_NONE)
            *best = layer;
    }
}
