// Runs a job in a process of its own, so that a driver that hangs or crashes takes only that.
#pragma once

#include "base/json.h"

// Fills in what it learns, even if it then fails. It need not clean up.
typedef enum status (*child_job)(const void *argument, json_t **answer);

// Takes over `blank`, the object that the job starts from, and returns the job's answer, or `blank`
// if none came. Its "status" is "ok", "failed", "crashed" or "hung", and its "error" says why.
// NULL means that memory ran out, or that a failure is recorded.
// The child is a fork, so this process must have no threads, and no GPU driver loaded.
json_t *child_ask(child_job job, const void *argument, unsigned seconds, json_t *blank);

// Takes over `answer`, and returns it with those two keys set. `error` may be NULL.
json_t *with_status(json_t *answer, const char *status, const char *error);
