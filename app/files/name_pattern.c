#include "files/name_pattern.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "base/text.h"

// The length of the %d or %0Nd at `at`, or 0.
static size_t field_length(const char *at)
{
    const size_t digits = at[0] == '%' && at[1] == '0' ? strspn(at + 1, "0123456789") : 0;
    return at[0] == '%' && digits <= 3 && at[1 + digits] == 'd' ? digits + 2 : 0;
}

struct file_name pattern_name(const char *pattern, uint64_t frame_number)
{
    struct file_name name = {0};
    for (const char *at = pattern; *at;) {
        const size_t field = field_length(at);
        if (field > 0)
            APPEND(name.text, "%0*" PRIu64, (int)strtol(at + 1, NULL, 10), frame_number);
        else
            APPEND(name.text, "%c", *at);
        at += field > 0 ? field : starts_with(at, "%%") ? 2 : 1;
    }
    return name;
}

bool pattern_is_numbered(const char *pattern)
{
    return strcmp(pattern_name(pattern, 0).text, pattern_name(pattern, 1).text) != 0;
}

// What every frame's name starts with: all that comes before the first number.
static struct file_name common_start(const char *pattern)
{
    const char *at = pattern;
    while (field_length(at) == 0)
        at += starts_with(at, "%%") ? 2 : 1;
    struct file_name before = {0};
    APPEND(before.text, "%.*s", (int)(at - pattern), pattern);
    return pattern_name(before.text, 0);
}

// The frame's number may end at any digit, since the pattern can have digits after its field.
static bool some_number_reaches(const char *digits, const char *pattern, uint64_t frame_count,
                                const char *path)
{
    for (uint64_t number = 0; *digits >= '0' && *digits <= '9'; digits++) {
        number = 10 * number + (uint64_t)(*digits - '0');
        if (number < frame_count && would_overwrite(pattern_name(pattern, number).text, path))
            return true;
    }
    return false;
}

// There may be far more frames than files, so the numbers to try come from the folder's entries.
bool pattern_reaches(const char *pattern, uint64_t frame_count, const char *path)
{
    if (!pattern_is_numbered(pattern))
        return would_overwrite(pattern_name(pattern, 0).text, path);
    const struct file_name start = common_start(pattern);
    const char *stem = os_name_in_path(start.text);
    struct file_name folder = {0};
    APPEND(folder.text, "%.*s.", (int)(stem - start.text), start.text);

    bool reaches = false;
    DIR *entries = opendir(folder.text);
    for (const struct dirent *entry; entries && !reaches && (entry = readdir(entries));)
        reaches = !strncasecmp(entry->d_name, stem, strlen(stem)) &&
                  some_number_reaches(entry->d_name + strlen(stem), pattern, frame_count, path);
    if (entries)
        closedir(entries);
    return reaches;
}
