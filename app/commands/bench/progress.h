// On stderr: a line for each comparison, which a terminal overwrites with each turn.
#pragma once

#include <stdbool.h>

struct progress {
    int begun, total;
    char title[200];
    bool is_showing;
};

void progress_begin(struct progress *progress, const char *title);
void progress_show(struct progress *progress, unsigned round, unsigned rounds, const char *path);
void progress_clear(struct progress *progress);
