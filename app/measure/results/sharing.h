// The results of frames that had a rate to hold or work to compete with, side by side.
#pragma once

#include "measure/results/finding.h"

#define MAX_SHARED_RUNS 64

struct shared_run {
    char policy[32]; // With the SMs that the driver granted.
    char name[32];   // Its path and policy.
    enum path_id path;
    const struct sharing *sharing;
    const struct series *series;
    double p99_us;      // Of the latency.
    double waves_per_s; // The competitor's, or NAN.
};

// In the order that their groups began.
struct shared_runs {
    struct shared_run all[MAX_SHARED_RUNS];
    int count;
};
struct shared_runs shared_runs_of(const struct results *results);

// Which policy did best. The results must have a group.
struct finding policy_finding(const struct results *results);
