#pragma once

#include "base/json.h"
#include "measure/results/results.h"

// On stdout, ending with the finding. Nothing, if there are no results.
void print_results(const struct results *results, const json_t *run);
