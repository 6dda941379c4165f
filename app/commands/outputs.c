#include "commands/outputs.h"

#include <string.h>
#include <unistd.h>

#include "base/names.h"
#include "base/output_file.h"
#include "files/name_pattern.h"
#include "files/picture_save.h"
#include "measure/captures/timings.h"

static enum status refuse_to_overwrite(const char *input, const char *output)
{
    return FAIL(STATUS_BAD_INPUT, "%s would be overwritten by %s; give the output another name",
                strcmp(input, "-") != 0 ? input : "the input", output);
}

static enum status spare_from_pictures(const char *file, const struct options *options)
{
    return options->output && pattern_reaches(options->output, options->frames, file)
               ? refuse_to_overwrite(file, options->output)
               : STATUS_OK;
}

static enum status spare_from_capture(const char *input, const char *capture)
{
    return would_overwrite(capture, input) ? refuse_to_overwrite(input, capture) : STATUS_OK;
}

// Those that were not asked for are NULL.
struct captures {
    const char *names[4];
};

static enum status spare_input(const char *input, const struct options *options,
                               struct captures captures)
{
    TRY(spare_from_pictures(input, options));
    for (size_t i = 0; i < COUNT_OF(captures.names); i++) {
        if (captures.names[i])
            TRY(spare_from_capture(input, captures.names[i]));
    }
    return options->captures.timings
               ? spare_from_capture(input, timings_description_name(options->captures.timings).text)
               : STATUS_OK;
}

static bool is_stdout(const char *name)
{
    return name && descriptor_named(name) == STDOUT_FILENO;
}

static enum status share_out_stdout(const char *output, struct captures captures)
{
    int count = is_stdout(output);
    for (size_t i = 0; i < COUNT_OF(captures.names); i++)
        count += is_stdout(captures.names[i]);
    if (count > 1)
        return FAIL(STATUS_BAD_INPUT, "only one of this run's files can go to the standard output");
    return count == 1 ? output_file_reserve_stdout() : STATUS_OK;
}

enum status outputs_prepare(const struct options *options)
{
    const char *csv = options->timings_file;
    const struct file_name description = timings_description_name(csv ? csv : "");
    const char *const inputs[] = {options->image, options->lut_file, options->kernel_file, csv,
                                  *description.text ? description.text : NULL};
    const struct capture_names *names = &options->captures;
    const struct captures captures = {{names->timings, names->trace, names->report, names->json}};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        if (inputs[i])
            TRY(spare_input(inputs[i], options, captures));
    }
    TRY(share_out_stdout(options->output, captures));
    for (size_t i = 0; i < COUNT_OF(captures.names); i++) {
        if (captures.names[i] && !is_stream(captures.names[i]))
            TRY(spare_from_pictures(captures.names[i], options));
    }
    return options->output ? picture_check_name(pattern_name(options->output, 0).text) : STATUS_OK;
}
