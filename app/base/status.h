// How the program fails: a function records one line with FAIL, its callers pass the status up with
// TRY, and main prints the line.
#pragma once

#include <stdbool.h>

// The values are the exit statuses.
enum status {
    STATUS_OK = 0,
    STATUS_FAILED = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_UNAVAILABLE = 3,
};

#define LINE_BYTES 8192 // For a failure or a notice, with room for the longest file name.

#ifdef __clang__
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else // For Windows, GCC's "printf" is an old one of Microsoft's.
#define PRINTF_LIKE(format_index) \
    __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#endif
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define TRY(call)                          \
    do {                                   \
        const enum status tried_ = (call); \
        if (tried_ != STATUS_OK)           \
            return tried_;                 \
    } while (0)

#define FAIL(status, ...) (failure_record(__VA_ARGS__), (status))
// Puts a prefix, which says where it happened, in front of the failure that is already recorded.
#define FAIL_WITHIN(status, ...) (failure_prefix(__VA_ARGS__), (status))
#define FAIL_NO_MEMORY() FAIL(STATUS_FAILED, "out of memory in %s", __func__)
#define FAIL_NO_TOOLKIT() \
    FAIL(STATUS_UNAVAILABLE, "this program was built without the CUDA toolkit")

// The first failure is kept: later ones, from cleaning up, are its consequences.
PRINTF_LIKE(1) void failure_record(const char *format, ...);
PRINTF_LIKE(1) void failure_prefix(const char *format, ...);

bool failure_is_pending(void);

// Returns the recorded line and forgets it. The text lasts until the next failure.
const char *failure_take(void);

// For a failure that has been dealt with, or is about to be recorded again in better words.
void failure_forget(void);

// A notice is something that the user should know, and that ends nothing. Drivers report on threads
// of their own, so the process has one listener, which any thread may call. It gets whole lines.
void notice_set_listener(void (*listener)(const char *text));
PRINTF_LIKE(1) void notice(const char *format, ...); // One line.
void notice_verbatim(const char *text);

static inline enum status first_failure(enum status earlier, enum status later)
{
    return earlier != STATUS_OK ? earlier : later;
}
