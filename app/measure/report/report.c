#include "measure/report/report.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/utf8.h"
#include "measure/report/charts.h"
#include "measure/results/tables.h"

#include "style.css.h"

// Writes any bytes as text: markup is escaped, and what is not UTF-8 becomes U+FFFD.
static void html_text(FILE *html, const char *text)
{
    for (const char *at = text; *at;) {
        uint32_t character = 0;
        const int length = utf8_decode(at, &character);
        if (length == 0 || character < ' ')
            fputs("&#xfffd;", html);
        else if (strchr("<>&\"'", *at))
            fprintf(html, "&#%u;", character);
        else
            fwrite(at, 1, (size_t)length, html);
        at += length ? length : 1;
    }
}

// Text in an element of its own. `tag` may have attributes after its name.
static void html_element(FILE *html, const char *tag, const char *text)
{
    fprintf(html, "<%s>", tag);
    html_text(html, text);
    fprintf(html, "</%.*s>\n", (int)strcspn(tag, " "), tag);
}

static void html_table(FILE *html, struct table table)
{
    fputs("<div class=scrolls tabindex=0><table>\n", html);
    for (int row = 0; row < table.count; row++) {
        fputs("<tr>", html);
        for (int i = 0; i < table.rows[row].count; i++)
            html_element(html,
                         row == 0 ? "th scope=col"
                         : i == 0 ? "th scope=row"
                                  : "td",
                         table.rows[row].cells[i]);
        fputs("</tr>\n", html);
    }
    fputs("</table></div>\n", html);
}

static void write_head(FILE *html)
{
    fputs("<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
          "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
          "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src "
          "'unsafe-inline'\">\n<title>Baton report</title>\n<style>\n",
          html);
    fwrite(style_css, 1, sizeof style_css, html);
    fputs("</style>\n<main>\n", html);
}

static void write_chart_for_each(FILE *html, const struct group *group, const char *heading,
                                 const struct path_chart *chart)
{
    if (chart->needs_frame_time && group_ranking(group).timed_count == 0)
        return;
    html_element(html, "h3", heading);
    chart_each_path(html, group, chart);
}

static void write_group(FILE *html, const struct group *group, bool is_lead, bool has_timeline)
{
    const struct ranking ranking = group_ranking(group);
    const struct finding finding = group_finding(group);
    struct phrase title = conditions_text(&group->conditions);
    title.text[0] = (char)toupper(title.text[0]);

    fputs("<section>\n", html);
    html_element(html, "h2", title.text);
    if (!is_lead) {
        html_element(html, "p", finding.headline);
        html_element(html, "p class=quiet", finding.notes);
    }
    chart_stages(html, group);
    html_table(html, series_table(group));
    fputs("<p class=quiet>", html);
    if (is_lead)
        fprintf(html,
                "%s A bar is one frame's way through the stages, which is longer than the time "
                "from frame to frame where frames overlap. ",
                series_legend);
    for (int i = 0; i < ranking.count; i++) {
        if (*series_footnote(group, ranking.paths[i]).text)
            fprintf(html, "%s ", series_footnote(group, ranking.paths[i]).text);
    }
    fputs("</p>\n", html);

    if (is_lead)
        fputs("<div>\n", html);
    else
        fprintf(html, "<details><summary>Distribution%s</summary>\n",
                has_timeline ? ", trend and timeline" : " and trend");
    write_chart_for_each(html, group, "How frame times are distributed", &distribution_chart);
    write_chart_for_each(html, group, "Frame time over the run", &trend_chart);
    if (has_timeline) {
        write_chart_for_each(html, group, "Three frames on one clock", &timeline_chart);
        chart_legend(html, "<span><i class=cpu></i>CPU in calls</span>"
                           "<span><i class=wait></i>CPU waits for the frame</span>");
    }
    fputs(is_lead ? "</div></section>\n" : "</details></section>\n", html);
}

static void write_groups(FILE *html, const struct results *results)
{
    const struct group *lead = results_lead(results);
    const bool has_timeline = !results->is_replayed && !results->lacks_timeline;
    if (lead)
        write_group(html, lead, true, has_timeline);
    for (const struct group *group = results->groups; group; group = group->next) {
        if (group != lead)
            write_group(html, group, false, has_timeline);
    }
}

static void write_kernels(FILE *html, const struct results *results)
{
    if (results->kernel_count == 0)
        return;
    fputs("<section>\n<h2>Kernels</h2>\n<p class=quiet>The floor is one read and one write of the "
          "frame.</p>\n",
          html);
    if (!results->groups)
        chart_kernels(html, results);
    html_table(html, kernel_table(results));
    fputs("</section>\n", html);
}

static void write_sharing(FILE *html, const struct results *results)
{
    const struct shared_runs runs = shared_runs_of(results);
    if (runs.count == 0)
        return;
    fputs("<section>\n<h2>Sharing the GPU</h2>\n", html);
    chart_sharing(html, &runs);
    html_table(html, shared_table(&runs));
    html_element(html, "p class=quiet", shared_legend);
    fputs("</section>\n", html);
}

// Writes nothing if `text` is NULL.
static void write_entry(FILE *html, const char *term, const char *text)
{
    if (!text)
        return;
    html_element(html, "dt", term);
    html_element(html, "dd", text);
}

static void write_unavailable(FILE *html, const struct results *results)
{
    bool has_any = false;
    for (int id = 0; id < PATH_COUNT; id++) {
        if (!*results->unavailable[id])
            continue;
        fputs(has_any ? "" : "<section>\n<h2>Not available</h2>\n<dl>\n", html);
        write_entry(html, path_names[id], results->unavailable[id]);
        has_any = true;
    }
    fputs(has_any ? "</dl></section>\n" : "", html);
}

static void write_machine(FILE *html, json_t *run)
{
    static const char *const entries[][2] = {
        {"GPU", "gpu"},
        {"UUID", "uuid"},
        {"Driver", "driver"},
        {"Driver version", "driver_version"},
        {"Vulkan", "vulkan_version"},
        {"OpenGL", "opengl_version"},
        {"CUDA", "cuda_version"},
        {"CUDA's GPU", "cuda_gpu"},
        {"Presenter", "presenter"},
        {"Baton", "version"},
    };
    if (!json_is_object(run))
        return;
    fputs("<section>\n<h2>The machine</h2>\n<dl>\n", html);
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        write_entry(html, entries[i][0], json_string_value(json_object_get(run, entries[i][1])));

    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(run, "environment"), name, value)
        write_entry(html, name, json_string_value(value));

    size_t index = 0;
    fputs("<dt>Command</dt><dd><code>baton", html);
    json_array_foreach (json_object_get(run, "arguments"), index, value) {
        fputc(' ', html);
        html_text(html, json_is_string(value) ? json_string_value(value) : "?");
    }
    fputs("</code></dd>\n</dl></section>\n", html);
}

enum status report_write(FILE *html, const struct results *results, json_t *run)
{
    const struct finding finding = results_finding(results);
    write_head(html);
    html_element(html, "h1", finding.headline);
    html_element(html, "p class=quiet", finding.notes);

    if (!results->compares_policies)
        write_groups(html, results);
    write_sharing(html, results);
    if (results->frames_dropped > 0)
        fprintf(html,
                "<p class=quiet>%" PRIu64 " frames at sizes or settings that lasted only briefly "
                "are left out.</p>\n",
                results->frames_dropped);
    write_kernels(html, results);
    write_unavailable(html, results);
    write_machine(html, run);
    fputs("</main>\n</html>\n", html);
    return STATUS_OK;
}
