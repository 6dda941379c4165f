// Reads a .cube colour lookup table, in Adobe's dialect or Resolve's. docs/effects.md has the
// rules.
#pragma once

#include <stdio.h>

#include "base/status.h"
#include "lut.h"

// On failure *out is empty.
enum status lut_load(const char *path, struct lut *out);
void lut_free(struct lut *lut);

// As lut_load, but from an open stream. `path` is only for messages.
enum status lut_read(FILE *stream, const char *path, struct lut *out);
