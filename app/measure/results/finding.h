// The results in words.
#pragma once

#include "measure/results/results.h"

struct finding {
    char headline[320]; // One sentence.
    char notes[640];    // What else a reader should know; may be empty.
};

struct finding group_finding(const struct group *group);

// The finding is about the policies if the results compare them, and otherwise about the lead
// group. With no groups, it is about the kernels.
struct finding results_finding(const struct results *results);
