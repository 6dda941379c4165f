// Each question is answered by a process of its own, so that a driver that hangs or crashes costs
// only that answer.
#pragma once

#include "commands/doctor/examine.h"
#include "commands/doctor/surveys.h"

struct question {
    enum {
        ASK_CUDA,
        ASK_ALL_OF_CUDA, // With CUDA_VISIBLE_DEVICES unset.
        ASK_VULKAN,
        ASK_OPENGL,
        ASK_WINDOW_SYSTEM,
        ASK_FOR_TRIAL,
    } topic;
    struct trial trial;
};

// Takes over `blank`, and returns it with what was learnt. Its "status" is "ok", "failed",
// "crashed" or "hung", and its "error" says why. NULL means that memory ran out, or that a failure
// is recorded. This process must have no threads, and no GPU driver loaded.
json_t *ask(const struct examination *examination, struct question question, json_t *blank);

// Takes over `answer`, and returns it with "status" and "error" set. `error` may be NULL.
json_t *with_status(json_t *answer, const char *status, const char *error);
