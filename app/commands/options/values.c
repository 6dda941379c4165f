// Options' values, from text.
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "base/text.h"
#include "base/uuid.h"
#include "commands/options/table.h"

// Returns where the digits end, or NULL.
static const char *parse_digits(const char *text, uint64_t low, uint64_t high, uint64_t *out)
{
    char *end = NULL;
    errno = 0;
    *out = strtoull(text, &end, 10);
    // strtoull itself would take a sign, and turn -1 into a very large number.
    return isdigit((unsigned char)*text) && errno == 0 && *out >= low && *out <= high ? end : NULL;
}

static bool parse_count(const struct option *option, const char *text, uint64_t *out)
{
    const uint64_t high = option->high > 0 ? (uint64_t)option->high : INT64_MAX;
    const char *end = parse_digits(text, (uint64_t)option->low, high, out);
    return end && !*end;
}

// The number must be followed by the character `ending`.
static bool parse_number(const struct option *option, const char *text, char ending, float *out)
{
    char *end = NULL;
    *out = strtof(text, &end);
    return end != text && *end == ending && *out >= (float)option->low &&
           *out <= (float)option->high;
}

static bool parse_name(const struct option *option, const char *text, size_t length, uint64_t *out)
{
    for (*out = 0; option->names[*out]; ++*out) {
        if (strlen(option->names[*out]) == length && !strncmp(text, option->names[*out], length))
            return true;
    }
    return false;
}

// NAME, which gives a count of 0, or NAME:COUNT.
static bool parse_name_and_count(const struct option *option, const char *text, uint64_t *name,
                                 uint64_t *count)
{
    const size_t length = strcspn(text, ":");
    *count = 0;
    return parse_name(option, text, length, name) &&
           (!text[length] || parse_count(option, text + length + 1, count));
}

// An enum is as large as a uint32_t.
static void store_count(const struct option *option, struct options *options, uint64_t count)
{
    void *field = (char *)options + option->offset;
    if (option->bytes == sizeof(bool))
        *(bool *)field = count;
    else if (option->bytes == sizeof(uint32_t))
        *(uint32_t *)field = (uint32_t)count;
    else
        *(uint64_t *)field = count;
}

static bool read_by_type(const struct option *option, const char *text, struct options *options)
{
    void *field = (char *)options + option->offset;
    uint64_t count = true;
    if (option->type == VALUE_TEXT)
        return *(*(const char **)field = text);
    if (option->type == VALUE_NUMBER)
        return parse_number(option, text, '\0', field);
    if (option->type == VALUE_COUNT && !parse_count(option, text, &count))
        return false;
    if (option->type == VALUE_NAME && !parse_name(option, text, strlen(text), &count))
        return false;
    store_count(option, options, count);
    return true;
}

bool option_read(const struct option *option, const char *text, struct options *options)
{
    return (option->read ? option->read : read_by_type)(option, text, options);
}

struct phrase option_accepts(const struct option *option)
{
    if (option->accepts)
        return phrase("%s", option->accepts);
    if (option->type == VALUE_COUNT && option->high == 0)
        return phrase("a whole number from %g up", option->low);
    if (option->type == VALUE_COUNT || option->type == VALUE_NUMBER)
        return phrase("a %snumber from %g to %g", option->type == VALUE_COUNT ? "whole " : "",
                      option->low, option->high);
    struct phrase out = {""};
    for (int i = 0; option->type == VALUE_NAME && option->names[i]; i++)
        APPEND(out.text, "%s%s",
               i == 0                 ? ""
               : option->names[i + 1] ? ", "
                                      : " or ",
               option->names[i]);
    return out;
}

// The values of other forms -----------------------------------------------------------------------

bool read_path(const struct option *option, const char *text, struct options *options)
{
    return read_by_type(option, text, options) && options->settings.path <= PATH_AUTO;
}

bool read_device(const struct option *option, const char *text, struct options *options)
{
    return read_by_type(option, text, options) && is_device_name(text);
}

bool read_size(const struct option *option, const char *text, struct options *options)
{
    uint64_t width = 0;
    uint64_t height = 0;
    struct bench_options *bench = &options->bench;
    const char *cross = parse_digits(text, 1, MAX_SIDE, &width);
    if (!cross || (*cross != 'x' && *cross != 'X') || !parse_count(option, cross + 1, &height))
        return false;
    options->settings.size = (struct extent){(uint32_t)width, (uint32_t)height};

    for (int i = 0; i < bench->size_count; i++) {
        if (extent_equal(bench->sizes[i], options->settings.size))
            return true;
    }
    if (bench->size_count == MAX_BENCH_SIZES)
        return !FAIL(STATUS_BAD_INPUT, "--size takes at most %d sizes", MAX_BENCH_SIZES);
    bench->sizes[bench->size_count++] = options->settings.size;
    return true;
}

// If bench has a list of slot counts, the lag must be less than the largest.
bool read_lag(const struct option *option, const char *text, struct options *options)
{
    const uint32_t counts = options->bench.in_flight | 1u << options->settings.in_flight;
    return read_by_type(option, text, options) && counts >> (options->settings.lag + 1) != 0;
}

bool read_plain(const struct option *option, const char *text, struct options *options)
{
    (void)option, (void)text;
    options->settings.effects = plain_effects;
    return true;
}

bool read_blur(const struct option *option, const char *text, struct options *options)
{
    uint64_t blur = 0;
    uint64_t radius = 0;
    const bool is_valid = parse_name_and_count(option, text, &blur, &radius);
    options->settings.effects.blur = (enum blur)blur;
    options->settings.effects.blur_radius = (int32_t)radius;
    return is_valid && (blur == BLUR_NONE) == (radius == 0);
}

bool read_exposure(const struct option *option, const char *text, struct options *options)
{
    options->settings.effects.auto_exposure = !strcmp(text, "auto");
    return options->settings.effects.auto_exposure || read_by_type(option, text, options);
}

bool read_sharpen(const struct option *option, const char *text, struct options *options)
{
    options->settings.effects.sharpens = strcmp(text, "none") != 0;
    return !options->settings.effects.sharpens || read_by_type(option, text, options);
}

bool read_policy(const struct option *option, const char *text, struct options *options)
{
    struct sharing *sharing = &options->settings.sharing;
    uint64_t policy = 0;
    uint64_t sms = 0;
    if (!parse_name_and_count(option, text, &policy, &sms) || (policy == POLICY_GREEN) != (sms > 0))
        return false;
    if (policy == POLICY_GREEN && set_has(options->bench.policies, POLICY_GREEN))
        return !FAIL(STATUS_BAD_INPUT, "--isolate takes one size of green in a run");
    sharing->policy = (enum policy)policy;
    sharing->green_sms = sms > 0 ? (uint32_t)sms : sharing->green_sms;
    return true;
}

bool read_heavy(const struct option *option, const char *text, struct options *options)
{
    return parse_number(option, text, ',', &options->bench.heavy_render_ms) &&
           parse_number(option, strchr(text, ',') + 1, '\0', &options->bench.heavy_post_ms);
}
