// The JSON beside a timings file: what was run, and on what.
#pragma once

#include <stdio.h>

#include "cli/options.h"
#include "paths/path.h"

void run_description_write(FILE *stream, const struct options *options, const struct path *path);
