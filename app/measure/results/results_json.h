// --json: the report's figures, for programs.
#pragma once

#include "base/json.h"
#include "measure/results/results.h"

enum status results_write_json(FILE *stream, const struct results *results, json_t *run);
