#include "files/name_pattern.h"

#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"

// The length of the %d or %0Nd at `at`, or 0.
static size_t field_length(const char *at)
{
    const size_t digits = at[0] == '%' && at[1] == '0' ? strspn(at + 1, "0123456789") : 0;
    return at[0] == '%' && digits <= 3 && at[1 + digits] == 'd' ? digits + 2 : 0;
}

// With no number, it gives a glob that matches every frame's name, and some others.
static struct file_name expand(const char *at, const uint64_t *number)
{
    struct file_name name = {0};
    while (*at) {
        const size_t field = field_length(at);
        if (field > 0 && number)
            APPEND(name.text, "%0*" PRIu64, (int)strtol(at + 1, NULL, 10), *number);
        else if (field > 0)
            APPEND(name.text, "[0-9]*");
        else
            APPEND(name.text, "%s%c", !number && strchr("*?[\\", *at) ? "\\" : "", *at);
        at += field > 0 ? field : starts_with(at, "%%") ? 2 : 1;
    }
    return name;
}

struct file_name pattern_name(const char *pattern, uint64_t frame_number)
{
    return expand(pattern, &frame_number);
}

bool pattern_is_numbered(const char *pattern)
{
    return strcmp(pattern_name(pattern, 0).text, pattern_name(pattern, 1).text) != 0;
}

// Any run of a name's digits may be the number, since digits can stand beside the field.
static bool is_a_frames_name(const char *name, const char *pattern, uint64_t frame_count)
{
    for (const char *start = name; *start; start++) {
        uint64_t number = 0;
        for (const char *digit = start; *digit >= '0' && *digit <= '9'; digit++) {
            number = 10 * number + (uint64_t)(*digit - '0');
            if (number < frame_count && !strcmp(pattern_name(pattern, number).text, name))
                return true;
        }
    }
    return false;
}

// There may be far more frames than files, so it is the files that are gone through.
bool pattern_reaches(const char *pattern, uint64_t frame_count, const char *path)
{
    if (!pattern_is_numbered(pattern))
        return would_overwrite(pattern_name(pattern, 0).text, path);
    glob_t found = {0};
    bool reaches = false;
    glob(expand(pattern, NULL).text, GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        reaches |= would_overwrite(found.gl_pathv[i], path) &&
                   is_a_frames_name(found.gl_pathv[i], pattern, frame_count);
    globfree(&found);
    return reaches;
}
