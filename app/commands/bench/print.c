#include "commands/bench/bench.h"

#include "base/text.h"
#include "measure/results/finding.h"
#include "measure/results/tables.h"

#define LEAST_WIDTH 7 // The width of "12.3 µs", so that the tables' columns line up.

static void print_table(struct table table)
{
    const struct table_row *rows = table.rows;
    int widths[MAX_COLUMNS] = {0};
    for (int column = 0; column < rows->count; column++) {
        widths[column] = LEAST_WIDTH;
        for (int row = 0; row < table.count; row++) {
            const int width = text_length(rows[row].cells[column]);
            widths[column] = width > widths[column] ? width : widths[column];
        }
    }
    for (int row = 0; row < table.count; row++) {
        for (int column = 0; column < rows->count; column++) {
            const char *cell = rows[row].cells[column];
            const int padding = widths[column] - text_length(cell);
            if (column == 0)
                printf("  %s%*s", cell, padding, "");
            else
                printf("  %*s%s", padding, "", cell);
        }
        putchar('\n');
    }
}

static void print_group(const struct group *group)
{
    const struct ranking ranking = group_ranking(group);
    printf("\n%s\n", group_finding(group).headline);
    print_table(series_table(group));
    for (int i = 0; i < ranking.count; i++) {
        if (*series_footnote(group, ranking.paths[i]).text)
            printf("  %s\n", series_footnote(group, ranking.paths[i]).text);
    }
}

void print_results(const struct results *results, const json_t *run)
{
    if (results_are_empty(results))
        return;
    const char *gpu = json_string_value(json_object_get(run, "gpu"));
    const char *cuda_gpu = json_string_value(json_object_get(run, "cuda_gpu"));
    printf("%s, driver %s", gpu, json_string_value(json_object_get(run, "driver_version")));
    if (cuda_gpu && !starts_with(gpu, cuda_gpu))
        printf("; CUDA on %s", cuda_gpu);
    putchar('\n');

    if (results->compares_policies) {
        const struct shared_runs runs = shared_runs_of(results);
        printf("%s\n\n", shared_legend);
        print_table(shared_table(&runs));
    } else if (results->groups) {
        puts(series_legend);
        for (const struct group *group = results->groups; group; group = group->next)
            print_group(group);
    }
    if (results->kernel_count > 0) {
        puts("\nThe floor for a kernel is one read and one write of the frame.");
        print_table(kernel_table(results));
    }
    for (int id = 0, listed = 0; id < PATH_COUNT; id++) {
        if (*results->unavailable[id])
            printf("%s  %s: %s\n", listed++ ? "" : "\nNot available:\n", path_names[id],
                   results->unavailable[id]);
    }
    const struct finding finding = results_finding(results);
    printf("\nIn short:\n%s\n%s%s", finding.headline, finding.notes, *finding.notes ? "\n" : "");
    fflush(stdout); // A signal may end the program. A failed write is reported later.
}
