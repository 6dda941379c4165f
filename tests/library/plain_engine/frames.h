// Runs one of the engines under validation, and reads its frame.
#pragma once

#include "library/plain_engine/settings.h"
#include "support/shell.h"

// The colours, and after as many words, the depths. Free it.
static inline uint32_t *run_engine(const char *program, struct settings settings)
{
    const struct outcome *outcome =
        assert_runs(VALIDATED "timeout 60 %s %u %u %u %d %d %g", program, settings.minor_version,
                    settings.size.width, settings.size.height, settings.colour, settings.depth,
                    settings.pane_depth);
    assert_string_equal(outcome->out, "");
    return (uint32_t *)read_file("frame.bin", NULL);
}
