// All that the doctor learns is one JSON object, the one that --json prints. Its children answer in
// pieces of it, and the diagnoses and the text are read from it.
#pragma once

#include "base/json.h"

// `where` is keys with dots between them, such as "paths.gl.error". A null gives NULL, as does a
// key that is not there.
json_t *fact(const json_t *facts, const char *where);
const char *fact_text(const json_t *facts, const char *where);
bool fact_is(const json_t *facts, const char *where, const char *text);

// An object in which nothing is known yet. `keys` ends in NULL.
#define UNKNOWN_FACTS(...) unknown_facts((const char *const[]){__VA_ARGS__, NULL})
json_t *unknown_facts(const char *const *keys);

// The entry of "devices" with this UUID, or NULL. `uuid` may be NULL.
json_t *device_with_uuid(const json_t *devices, const char *uuid);

// The first device that this API sees, or NULL.
json_t *device_seen_by(const json_t *devices, const char *api);

// Gives each trial that went wrong its "diagnosis", and returns a list with each diagnosis once.
json_t *diagnose(json_t *facts);

// Prints for a person, on stdout. The verdict and the advice come last, so that they stay in view.
void print_facts(const json_t *facts);
