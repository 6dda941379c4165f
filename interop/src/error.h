// Failures and log messages.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include <baton/baton.h>

#if defined(__MINGW32__) && !defined(__clang__) // Its "printf" is an old one of Microsoft's.
#define BATON_PRINTF(format_index) \
    __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#elif defined(__GNUC__)
#define BATON_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define BATON_PRINTF(format_index)
#endif

#ifdef _MSC_VER
#define BATON_THREAD_LOCAL __declspec(thread)
#else
#define BATON_THREAD_LOCAL _Thread_local
#endif

#define BATON_TRY(call)                     \
    do {                                    \
        const baton_result tried_ = (call); \
        if (tried_ != BATON_OK)             \
            return tried_;                  \
    } while (0)

// Sets this thread's message, logs it and yields `result`. `context` may be NULL.
#define BATON_FAIL(context, result, ...) (baton_report_error(context, __VA_ARGS__), (result))

BATON_PRINTF(2) void baton_report_error(const baton_context *context, const char *format, ...);
BATON_PRINTF(2) void baton_report_info(const baton_context *context, const char *format, ...);

// Begins a call that makes something. It clears *out, and returns an error if `out` is NULL or
// `are_given` is false.
#define BATON_BEGIN(context, out, are_given)                                          \
    do {                                                                              \
        if (out)                                                                      \
            memset(out, 0, sizeof *(out));                                            \
        if (!(out) || !(are_given))                                                   \
            return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,                  \
                              "%s was given NULL for a required argument", __func__); \
    } while (0)

// Refuses unknown flags, and reserved fields that are not zero. A program built for a later release
// may have set one, which this release would otherwise silently ignore.
#define BATON_CHECK_KNOWN(context, params, unknown_flags)         \
    baton_check_known(context, unknown_flags, (params)->reserved, \
                      sizeof(params)->reserved / sizeof(uint64_t))

baton_result baton_check_known(const baton_context *context, uint64_t unknown_flags,
                               const uint64_t *reserved, size_t count);
