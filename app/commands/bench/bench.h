// baton bench: which path is fastest on this GPU, and how near the kernels come to its memory.
#pragma once

#include "commands/bench/neighbour.h"
#include "commands/run.h"

// Prints its tables, and leaves the results with the session's recorder. Only bench isolation
// needs the neighbour to exist.
enum status run_bench(struct session *session, const struct neighbour *neighbour);
