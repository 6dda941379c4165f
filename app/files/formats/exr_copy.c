#include "files/formats/exr.h"

// A chunk starts with its pixels' place and length. The result is empty if the file cuts it short.
static struct bytes chunk_at(const struct exr_part *part, uint64_t index)
{
    const struct bytes file = part->file;
    const uint64_t entry = part->table + 8 * index, place_bytes = part->is_tiled ? 16 : 4;
    uint64_t low = little_endian_at(file, entry, 4), high = little_endian_at(file, entry + 4, 4);
    const uint64_t at = MIN((high << 32) + low + (part->is_one_of_many ? 4 : 0), file.size);
    const uint64_t size = place_bytes + 4 + little_endian_at(file, at + place_bytes, 4);
    return (struct bytes){file.data + at, at >= entry + 8 && size <= file.size - at ? size : 0};
}

enum status exr_copy_after_channels(FILE *to, const struct exr_part *part)
{
    struct cursor cursor = {part->file, part->header};
    struct bytes value;
    for (const char *name; (name = exr_take_attribute(&cursor, &value));) {
        if (!strcmp(name, "lineOrder")) // The copy runs from the top down.
            fwrite("lineOrder\0lineOrder\0\1\0\0\0", 1, 25, to);
        else if (strcmp(name, "channels") != 0)
            fwrite(name, 1, (size_t)((const char *)value.data - name) + value.size, to);
    }
    fputc(0, to);
    uint64_t count = part->is_one_of_many ? part->chunk_count : UINT64_MAX;
    for (uint64_t i = 0, left = part->file.size; i < count; left -= chunk_at(part, i++).size) {
        const struct bytes chunk = chunk_at(part, i);
        if (chunk.size == 0 || chunk.size > left) // Chunks that overlap could fill the disk.
            return FAIL_CUT_SHORT();
        // Without a count, the table ends where the earliest chunk starts.
        count = MIN(count, ((uint64_t)(chunk.data - part->file.data) - part->table) / 8);
    }
    uint64_t at = (uint64_t)ftello(to) + 8 * count;
    for (uint64_t i = 0; i < count; at += chunk_at(part, i++).size)
        fwrite(&at, sizeof at, 1, to);
    for (uint64_t i = 0; i < count; i++)
        fwrite(chunk_at(part, i).data, 1, chunk_at(part, i).size, to);
    return STATUS_OK;
}

// Whether renaming would break DWA's decoding. DWA picks a channel's codec by its suffix, and
// stores the layers' R, G and B in the order of the layers' names. Renaming puts the wanted layer
// first, and orders the others by their leads, which exr_copy_renamed puts in front of their names.
static bool upsets_dwa(const char *a, const char *a_name, const char *b, bool is_a_now_first)
{
    if (a_name && strcmp(exr_suffix(a), a_name) != 0)
        return exr_has_suffix(b, a_name) || strchr(exr_suffix(a), 'Y'); // RY and BY are lossy.
    const size_t a_prefix = (size_t)(exr_suffix(a) - a), b_prefix = (size_t)(exr_suffix(b) - b);
    const int order = strncmp(a, b, MAX(MIN(a_prefix, b_prefix), 1) - 1);
    return is_a_now_first && exr_has_suffix(a, "RGB") && exr_has_suffix(b, "RGB") &&
           (order ? order > 0 : a_prefix >= b_prefix);
}

// An unwanted channel's name is led by the last wanted name before it: "A", "A!.Depth.Z", "B". It
// thus keeps its suffix, and its place among the sorted names, which is the order of the pixels.
enum status exr_copy_renamed(FILE *to, const struct exr_part *part, const char *const *names)
{
    const char *leads[EXR_MOST_CHANNELS];
    uint32_t size = (uint32_t)part->channel_count * (1 + EXR_FIELD_BYTES) + 1;
    for (size_t i = 0; i < part->channel_count; i++) {
        leads[i] = names[i] ? names[i] : i > 0 ? leads[i - 1] : "";
        size += strlen(leads[i]) + (names[i] ? 0 : 2 + strlen(part->channels[i]));
    }
    const uint8_t method = byte_at(exr_value(part, "compression"), 0);
    const bool is_dwa = method == IMF_DWAA_COMPRESSION || method == IMF_DWAB_COMPRESSION;
    for (size_t i = 0; is_dwa && i < part->channel_count; i++)
        for (size_t j = 0; j < part->channel_count; j++)
            if (upsets_dwa(part->channels[i], names[i], part->channels[j],
                           !names[j] && (names[i] || (i < j && leads[i] != leads[j]))))
                return FAIL(STATUS_BAD_INPUT,
                            "its DWA compression cannot be decoded for %s; export it with ZIP",
                            part->channels[i]);
    fprintf(to, "v/1\1\2%c%c%c", part->is_tiled ? 6 : 4, 0, 0); // 4 allows long names.
    fwrite("channels\0chlist", 1, 16, to);
    fwrite(&size, sizeof size, 1, to);
    for (size_t i = 0; i < part->channel_count; i++) {
        fprintf(to, "%s%s%s", leads[i], names[i] ? "" : "!.", names[i] ? "" : part->channels[i]);
        fwrite(strchr(part->channels[i], 0), 1, 1 + EXR_FIELD_BYTES, to);
    }
    fputc(0, to);
    TRY(exr_copy_after_channels(to, part));
    return fflush(to) != 0 || ferror(to) ? EXR_FAIL_NO_ROOM() : STATUS_OK;
}
