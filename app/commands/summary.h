// The line that a run ends with.
#pragma once

#include "commands/options/options.h"

struct summary {
    struct frame_record latest;
    uint64_t frames;
    struct deadline_stats deadlines;
    bool has_used[PATH_ID_COUNT];
};

void summary_add(struct summary *summary, const struct frame_record *record);
void summary_print(const struct summary *summary, const struct options *options);
