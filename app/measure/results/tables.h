// The results as rows of text, which the terminal and the report each lay out in their own way.
#pragma once

#include "measure/results/sharing.h"

#define MAX_COLUMNS 12

// The first cell names the row, and the rest are figures.
struct table_row {
    char cells[MAX_COLUMNS][32];
    int count;
};

// The first row has the headings.
struct table {
    struct table_row rows[1 + MAX_KERNEL_TIMES];
    int count;
};
_Static_assert(MAX_KERNEL_TIMES >= MAX_SHARED_RUNS, "the kernels' table is the longest");

struct table series_table(const struct group *group);
struct table kernel_table(const struct results *results);
struct table shared_table(const struct shared_runs *runs);

// What the columns mean.
extern const char series_legend[], shared_legend[];

// What is unusual about a path's row. It may be empty.
struct phrase series_footnote(const struct group *group, enum path_id id);
