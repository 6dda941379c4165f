#pragma once

#include "base/json.h"
#include "measure/results/results.h"

// --report: one HTML file that needs no script and no network.
enum status report_write(FILE *html, const struct results *results, json_t *run);

// --json: the report's figures, for programs.
enum status results_write_json(FILE *stream, const struct results *results, json_t *run);
