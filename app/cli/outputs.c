#include "cli/outputs.h"

#include <string.h>
#include <unistd.h>

#include "files/name_pattern.h"
#include "files/names.h"
#include "files/output_file.h"
#include "files/picture_save.h"
#include "timing/timings.h"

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

static enum status spare_input(const char *input, const struct options *options)
{
    TRY(spare_from_pictures(input, options));
    const struct file_name description =
        timings_description_name(options->timings ? options->timings : "");
    const char *const captures[] = {options->timings, description.text, options->trace,
                                    options->report, options->json};
    for (size_t i = 0; i < COUNT_OF(captures); i++) {
        if (captures[i] && would_overwrite(captures[i], input))
            return refuse_to_overwrite(input, captures[i]);
    }
    return STATUS_OK;
}

static enum status share_out_stdout(const struct options *options)
{
    const char *const outputs[] = {options->output, options->timings, options->trace,
                                   options->report, options->json};
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        count += outputs[i] && descriptor_named(outputs[i]) == STDOUT_FILENO;
    if (count > 1)
        return FAIL(STATUS_BAD_INPUT, "only one of this run's files can go to the standard output");
    return count == 1 ? output_file_reserve_stdout() : STATUS_OK;
}

enum status outputs_prepare(const struct options *options)
{
    const char *const inputs[] = {options->image, options->lut_file, options->kernel_file};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        if (inputs[i])
            TRY(spare_input(inputs[i], options));
    }
    TRY(share_out_stdout(options));
    const char *const captures[] = {options->timings, options->trace, options->report,
                                    options->json};
    for (size_t i = 0; i < COUNT_OF(captures); i++) {
        if (captures[i] && !is_stream(captures[i]))
            TRY(spare_from_pictures(captures[i], options));
    }
    return options->output ? picture_check_name(pattern_name(options->output, 0).text) : STATUS_OK;
}
