// The report's charts. Shapes stretch to the page and text does not, so they suit any screen.
#pragma once

#include <stdio.h>

#include "measure/results/sharing.h"

void chart_stages(FILE *html, const struct group *group);
void chart_kernels(FILE *html, const struct results *results);
void chart_sharing(FILE *html, const struct shared_runs *runs);

// A chart of one path, and the stretch of time that it needs to show.
struct path_chart {
    struct interval (*range)(const struct series *series);
    void (*draw)(FILE *html, const struct series *series, struct interval axis);
    bool needs_frame_time;
};
extern const struct path_chart distribution_chart, trend_chart, timeline_chart;

// Draws the chart once for each path, all on the same axis.
void chart_each_path(FILE *html, const struct group *group, const struct path_chart *chart);

// The colours of the stages, and then `more`, which is markup.
void chart_legend(FILE *html, const char *more);
