#pragma once

#include "files/json.h"
#include "results/results.h"

// On stdout, ending with the finding. Nothing, if there are no results.
void print_results(const struct results *results, const json_t *run);
