// One table of options drives parsing, errors, --help and the man page.
#pragma once

#include "commands/options/options.h"

enum value_type {
    VALUE_NONE,   // It sets a bool.
    VALUE_TEXT,   // Any but the empty string.
    VALUE_COUNT,  // A whole number from `low` to `high`, or with no `high`, from `low` up.
    VALUE_NUMBER, // A float from `low` to `high`.
    VALUE_NAME,   // One of `names`, as its index.
};

struct option;
typedef bool option_reader(const struct option *option, const char *text, struct options *options);

struct option {
    const char *name;
    const char *value; // Its name in the help; NULL if the option takes none.
    const char *meaning;
    uint32_t commands; // The set of commands that take the option.
    const char *short_name;

    enum value_type type;
    size_t offset, bytes; // Of its field in struct options.
    double low, high;
    const char *const *names;
    // Reads a value that `type` does not describe. A bad one gives false, and may record why.
    option_reader *read;
    const char *accepts; // In words, where the type and the range do not say it.

    bool takes_list;           // In bench, the option takes a list of values.
    size_t set_offset;         // Unless 0, the field in which each listed value sets a bit.
    const char *for_isolation; // Its default in bench isolation.
};

#define MAX_OPTIONS 64

// Options take effect in the table's order, not the command line's. The spare rows are empty.
extern const struct option option_table[MAX_OPTIONS];

// Reads the value into its field, and takes all of the text or none of it.
bool option_read(const struct option *option, const char *text, struct options *options);

// Such as "a number from 0 to 1". It is empty if the option takes no value.
struct phrase option_accepts(const struct option *option);

// The readers for values that no value_type describes.
option_reader read_path, read_device, read_size, read_lag, read_plain, read_blur, read_exposure,
    read_sharpen, read_policy, read_heavy;

// The rest of what --help and the man page both say. The table ends in an empty row.
struct usage {
    const char *command, *meaning;
};

extern const struct usage usage_table[];
extern const char usage_notes[], exit_statuses[];
