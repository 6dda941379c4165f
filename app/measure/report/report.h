// --report: one HTML file that needs no script and no network.
#pragma once

#include "base/json.h"
#include "measure/results/results.h"

enum status report_write(FILE *html, const struct results *results, json_t *run);
