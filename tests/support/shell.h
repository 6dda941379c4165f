// Runs commands as a user would, in a scratch folder. The program under test is on PATH.
#pragma once

#include "support/test.h"

// A cmocka group's set-up and teardown.
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

struct outcome {
    int status; // 128 + the signal, if one killed it.
    char out[8192], err[8192];
};

// The result lasts until the next command.
PRINTF_LIKE(1) const struct outcome *shell(const char *format, ...);

#define assert_exits(expected, ...) check_exit(expected, shell(__VA_ARGS__))
#define assert_runs(...) assert_exits(0, __VA_ARGS__)
const struct outcome *check_exit(int expected, const struct outcome *outcome);

// The status, and one line on stderr that names the cause.
void assert_refusal(const struct outcome *outcome, int status, const char *cause);

int count_open_fds(void);

void write_file(const char *path, const void *data, size_t size);
// Adds a zero byte after the contents. Free the result.
char *read_file(const char *path, size_t *size);

// Goes before a command, whose standard output then has the validation layer's reports.
#define VALIDATED                                     \
    "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation " \
    "VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT "

// Goes before a command, none of whose files can then be longer.
#define ON_SMALL_DISK(bytes) \
    "LD_PRELOAD=" SMALL_DISK_LIBRARY " SMALL_DISK_BYTES=" bytes " MESA_SHADER_CACHE_DISABLE=true "
