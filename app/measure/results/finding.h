// The results in words.
#pragma once

#include "measure/results/results.h"

struct finding {
    char headline[320]; // One sentence.
    char notes[640];    // What else a reader should know; may be empty.
};

struct finding group_finding(const struct group *group);

// The policies' if it compares them, or else the lead group's, or with no groups, the kernels'.
struct finding results_finding(const struct results *results);
