// A run of the program's own engine, in the test's process.
#pragma once

#include "commands/run.h"
#include "engine/changes.h"
#include "support/test.h"

// Takes a zeroed run, and the command line's words.
#define assert_opens(run, ...) \
    open_run(run, (char *[]){"baton", __VA_ARGS__}, COUNT_OF(((char *[]){"baton", __VA_ARGS__})))

static inline void open_run(struct run *run, char **arguments, int count)
{
    assert_ok(options_parse(count, arguments, &run->options));
    assert_ok(run_open(run, (struct engine_params){0}));
}
