// What Jansson leaves to its caller. Like its own, these give NULL when memory runs out, and
// whatever is built from that is NULL in turn.
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "base/status.h"

// null for NULL. A file's name can be any bytes, so what is not UTF-8 becomes U+FFFD.
json_t *json_text(const char *text);

// A whole number has no point, and NAN or an infinity is null.
json_t *json_figure(double value);

// null for 0.
json_t *json_count(uint64_t count);

// These take over `value`. If they fail, they free *container and clear it.
void json_put(json_t **container, const char *key, json_t *value);
void json_push(json_t **container, json_t *value);

// A failed write stays in the stream.
enum status json_write(FILE *stream, const json_t *value);
