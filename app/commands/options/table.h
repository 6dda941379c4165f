// One table of options drives parsing, errors, --help and the man page.
#pragma once

#include <stdint.h>

enum option_id {
    OPTION_OUTPUT,
    OPTION_PATH,
    OPTION_CYCLE,
    OPTION_DEVICE,
    OPTION_SIZE,
    OPTION_FRAMES,
    OPTION_IN_FLIGHT,
    OPTION_LAG,
    OPTION_PLAIN,
    OPTION_KERNEL,
    OPTION_BLUR,
    OPTION_EXPOSURE,
    OPTION_BLOOM,
    OPTION_TONEMAP,
    OPTION_LUT,
    OPTION_SHARPEN,
    OPTION_FPS,
    OPTION_BACKGROUND,
    OPTION_BACKGROUND_MEMORY,
    OPTION_ISOLATE,
    OPTION_GRAPH,
    OPTION_SYNC_DOMAINS,
    OPTION_NUMA,
    OPTION_VSYNC,
    OPTION_HUD,
    OPTION_PRESENT,
    OPTION_TIMINGS,
    OPTION_TRACE,
    OPTION_REPORT,
    OPTION_JSON,
    OPTION_PRINT_JSON,
    OPTION_VERIFY,
    OPTION_VALIDATE,
    OPTION_WORKLOAD,
    OPTION_HEAVY,
    OPTION_ROUNDS,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
};

struct option_row {
    const char *name, *short_name;
    const char *value;   // Its name in the help; NULL if the option takes none.
    const char *accepts; // For the help and for errors.
    const char *meaning;
    uint32_t commands; // The set of those that take it.
};

extern const struct option_row option_table[OPTION_COUNT];

// The rest of what --help and the man page both say. The table ends in an empty row.
struct usage_row {
    const char *command, *meaning;
};

extern const struct usage_row usage_table[];
extern const char usage_notes[], exit_statuses[];
