#include "commands/options/values.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/uuid.h"

// Returns where the digits end, or NULL.
static const char *read_digits(const char *text, uint64_t low, uint64_t high, uint64_t *out)
{
    char *end = NULL;
    errno = 0;
    *out = strtoull(text, &end, 10);
    // strtoull itself would take a sign, and turn -1 into a very large number.
    return isdigit((unsigned char)*text) && errno == 0 && *out >= low && *out <= high ? end : NULL;
}

bool read_count(const char *text, uint64_t low, uint64_t high, uint64_t *out)
{
    const char *end = read_digits(text, low, high, out);
    return end && !*end;
}

bool read_number(const char *text, float low, float high, float *out)
{
    char *end = NULL;
    *out = strtof(text, &end);
    return end != text && !*end && *out >= low && *out <= high;
}

bool read_pair(const char *text, float low, float high, float *first, float *second)
{
    char *comma = NULL;
    *first = strtof(text, &comma);
    return *comma == ',' && *first >= low && *first <= high &&
           read_number(comma + 1, low, high, second);
}

bool read_size(const char *text, struct extent *out)
{
    uint64_t width = 0;
    uint64_t height = 0;
    const char *cross = read_digits(text, 1, MAX_SIDE, &width);
    if (!cross || (*cross != 'x' && *cross != 'X') || !read_count(cross + 1, 1, MAX_SIDE, &height))
        return false;
    *out = (struct extent){(uint32_t)width, (uint32_t)height};
    return true;
}

bool read_name(const char *text, const char *const *names, int *out)
{
    for (int i = 0; names[i]; i++) {
        if (!strcmp(text, names[i])) {
            *out = i;
            return true;
        }
    }
    return false;
}

bool read_name_and_count(const char *text, const char *const *names, uint64_t high, int *name,
                         uint64_t *count)
{
    char before[32];
    const size_t length = strcspn(text, ":");
    snprintf(before, sizeof before, "%.*s", (int)length, text);
    *count = 0;
    return read_name(before, names, name) &&
           (!text[length] || read_count(text + length + 1, 1, high, count));
}

struct value_text write_name_and_count(const char *name, uint32_t count)
{
    struct value_text out = {0};
    APPEND(out.text, "%s", name);
    if (count > 0)
        APPEND(out.text, ":%u", count);
    return out;
}

bool is_device_name(const char *text)
{
    uint64_t index = 0;
    return read_count(text, 0, UINT32_MAX, &index) || uuid_in(text);
}
