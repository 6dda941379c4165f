#include <string.h>
#include <unistd.h>

#include "base/names.h"
#include "base/output_file.h"
#include "commands/commands.h"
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
    return capture && would_overwrite(capture, input) ? refuse_to_overwrite(input, capture)
                                                      : STATUS_OK;
}

static bool is_stdout(const char *name)
{
    return name && descriptor_named(name) == STDOUT_FILENO;
}

enum status outputs_prepare(const struct options *options)
{
    // The name of a file that was not asked for is NULL.
    const struct capture_names *names = &options->captures;
    const char *const captures[] = {names->timings, names->trace, names->report, names->json};
    const char *csv = options->timings_file;
    const struct file_name description = timings_description_name(csv ? csv : "");
    const char *const inputs[] = {options->image, options->lut_file, options->kernel_file, csv,
                                  *description.text ? description.text : NULL};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        if (!inputs[i])
            continue;
        TRY(spare_from_pictures(inputs[i], options));
        for (size_t j = 0; j < COUNT_OF(captures); j++)
            TRY(spare_from_capture(inputs[i], captures[j]));
        if (names->timings)
            TRY(spare_from_capture(inputs[i], timings_description_name(names->timings).text));
    }

    int on_stdout = is_stdout(options->output);
    for (size_t i = 0; i < COUNT_OF(captures); i++)
        on_stdout += is_stdout(captures[i]);
    if (on_stdout > 1)
        return FAIL(STATUS_BAD_INPUT, "only one of this run's files can go to the standard output");
    if (on_stdout == 1)
        TRY(output_file_reserve_stdout());

    for (size_t i = 0; i < COUNT_OF(captures); i++) {
        if (captures[i] && !is_stream(captures[i]))
            TRY(spare_from_pictures(captures[i], options));
    }
    return options->output ? picture_check_name(pattern_name(options->output, 0).text) : STATUS_OK;
}
