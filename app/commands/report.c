// baton report: the report of an earlier run, from its timings.
#include "base/text.h"
#include "commands/commands.h"
#include "measure/replay/replay.h"
#include "measure/results/finding.h"

// t.html for t.csv.
static void name_report(struct file_name *out, const char *csv_name)
{
    if (has_extension(csv_name, ".csv"))
        APPEND(out->text, "%.*s.html", (int)(strlen(csv_name) - strlen(".csv")), csv_name);
    else
        APPEND(out->text, "baton.html");
}

static enum status replay(struct run *run, struct finding *finding)
{
    struct recorder *recorder = &run->recorder;
    TRY(outputs_prepare(&run->options));
    TRY(recorder_open(recorder, run->options.captures, false));
    const enum status status =
        replay_timings(run->options.timings_file, &recorder->results, &recorder->run);
    if (status == STATUS_OK)
        *finding = results_finding(&recorder->results);
    else
        results_free(&recorder->results); // Partial results would pass for the whole run.
    return status;
}

enum status command_report(struct run *run)
{
    struct capture_names *names = &run->options.captures;
    if (!names->report && !names->json) {
        name_report(&run->capture_name, run->options.timings_file);
        names->report = run->capture_name.text;
    }
    struct finding finding = {0};
    const enum status status = replay(run, &finding);
    TRY(first_failure(status, recorder_close(&run->recorder)));
    const bool has_both = names->report && names->json;
    printf("%s\nwrote %s%s%s\n", finding.headline, names->report ? names->report : "",
           has_both ? " and " : "", names->json ? names->json : "");
    return STATUS_OK;
}
