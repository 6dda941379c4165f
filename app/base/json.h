// Helpers for what Jansson leaves to its caller. Like Jansson's own functions, they give NULL when
// memory runs out, and whatever is built from a NULL is NULL in turn.
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "base/status.h"

// NULL gives JSON's null. A file's name can be any bytes, so what is not UTF-8 becomes U+FFFD.
json_t *json_text(const char *text);

// A whole number has no point, and NAN or an infinity is null.
json_t *json_figure(double value);

// A count of 0 gives null.
json_t *json_count(uint64_t count);

// Both functions take over `value`. On failure, they free *container and clear it.
void json_put(json_t **container, const char *key, json_t *value);
void json_push(json_t **container, json_t *value);

// A failed write is not reported here: the caller finds it with ferror.
enum status json_write(FILE *stream, const json_t *value);
