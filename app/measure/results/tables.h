// The results as rows of text, which the terminal and the report each lay out in their own way.
#pragma once

#include "measure/results/sharing.h"

#define MAX_COLUMNS 12

// The first cell names the row, and the rest are figures.
struct table_row {
    char cells[MAX_COLUMNS][32];
    int count;
};

extern const struct table_row series_headings, kernel_headings, shared_headings;

struct table_row series_row(enum path_id id, const struct series *series);
struct table_row kernel_row(const struct kernel_time *kernel);
struct table_row shared_row(const struct shared_run *run);

// What the columns mean.
extern const char series_legend[], shared_legend[];

// What is unusual about a path's row. It may be empty.
struct footnote {
    char text[192];
};
struct footnote series_footnote(const struct group *group, enum path_id id);
