// Chooses the picture's layer. A layer is the channels of one part that differ only in suffix.
#include <strings.h>

#include "files/formats/exr.h"

#define MAIN 10 // Added to the rank of a layer with no name, or a usual name for a final image.

struct layer {
    int rank; // Colours have 4, grey 3, vectors 2, a lone channel 1, and what is no picture 0.
    const char *roles[EXR_ROLES];
};

static int bonus_for(struct bytes name)
{
    static const char *const usual[] = {"",    "Combined", "beauty",     "rgba",
                                        "rgb", "color",    "colour",     "C",
                                        "Ci",  "image",    "FinalImage", "main"};
    char text[256];
    snprintf(text, sizeof text, "%.*s", (int)MIN(name.size, sizeof text), (const char *)name.data);
    size_t i = 0;
    while (i < COUNT_OF(usual) && strcasecmp(exr_suffix(text), usual[i]) != 0)
        i++;
    return i < COUNT_OF(usual) ? MAIN : 0;
}

static struct layer layer_of(const struct exr_part *part, struct bytes title, const char *channel)
{
    static const char *const words[] = {"R", "G", "B",   "A",     "RY",   "BY",   "X",
                                        "Y", "Z", "red", "green", "blue", "alpha"};
    static const char letters[] = "RGBAVUXYZRGBA"; // What each word means.
    const char *has['Z' + 1] = {0}, *only = channel;
    size_t prefix = (size_t)(exr_suffix(channel) - channel), besides_alpha = 0;
    for (size_t i = part->channel_count; i-- > 0;) { // Backwards, so that "R" wins over "r".
        const char *name = part->channels[i];
        if (strncmp(name, channel, prefix) != 0 || exr_suffix(name) != name + prefix)
            continue;
        for (size_t word = 0; word < COUNT_OF(words); word++)
            if (!strcasecmp(name + prefix, words[word]))
                has[(int)letters[word]] = name;
        besides_alpha += name != has['A'];
        only = name != has['A'] ? name : only;
    }
    const int bonus = bonus_for(prefix ? (struct bytes){(const void *)channel, prefix - 1} : title);
    if (has['R'] || has['G'] || has['B'])
        return (struct layer){4 + bonus, {has['R'], has['G'], has['B'], has['A']}};
    if (has['X'])
        return (struct layer){2, {has['X'], has['Y'], has['Z']}};
    if (has['Y'])
        return (struct layer){3 + bonus,
                              {has['Y'], has['Y'], has['Y'], has['A'], has['V'], has['U']}};
    return (struct layer){besides_alpha <= 1 ? 1 : 0, {only, only, only}};
}

enum status exr_choose_layer(struct bytes file, struct exr_part *out, struct samples *to)
{
    struct cursor cursor = {file, EXR_FIRST_HEADER};
    struct exr_part part;
    struct layer best = {0};
    uint64_t table_bytes = 0; // The parts' tables follow the last header, in turn.
    do {
        TRY(exr_take_header(&cursor, &part));
        const struct bytes name = exr_value(&part, "name");
        for (size_t i = 0; i < part.channel_count; i++) {
            const struct layer layer = layer_of(&part, name, part.channels[i]);
            if (layer.rank > best.rank) {
                best = layer;
                *out = part;
                out->table = table_bytes;
            }
        }
        table_bytes += 8 * part.chunk_count;
    } while (part.is_one_of_many && cursor_peek(&cursor));
    if (best.rank == 0)
        return FAIL(STATUS_BAD_INPUT,
                    "it has no colours, only channels such as %s; export them as R, G and B",
                    part.channels[part.channel_count - 1]);
    out->table += cursor.at + part.is_one_of_many; // A zero ends a list of headers.
    memcpy(out->roles, best.roles, sizeof best.roles);
    for (size_t i = 0; i < 4; i++) {
        const char *name = i == 0 || best.roles[i] != best.roles[0] ? best.roles[i] : NULL;
        if (name && (best.rank < MAIN || out->header > EXR_FIRST_HEADER || strchr(name, '.')))
            APPEND(to->remark, "%s %s", *to->remark ? "," : "the picture is taken from", name);
    }
    const struct bytes name = exr_value(out, "name");
    if (*to->remark && name.size > 0)
        APPEND(to->remark, " of the part %.*s", (int)MIN(name.size, 255), name.data);
    return STATUS_OK;
}
