// Makes a run's results again, from the CSV that --timings wrote and the description beside it.
#pragma once

#include "base/json.h"
#include "measure/results/results.h"

// The name may be "-", for the standard input. *run gets the description, or JSON's null if there
// is none. Free it and the results, even after a failure.
enum status replay_timings(const char *csv_name, struct results *results, json_t **run);
