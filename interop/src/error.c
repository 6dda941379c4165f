#include "error.h"

#include <stdarg.h>
#include <stdio.h>

#include "context.h"

#define MESSAGE_BYTES 1024

static BATON_THREAD_LOCAL char latest_error[MESSAGE_BYTES];

const char *baton_error_message(void)
{
    return latest_error;
}

static void log_message(const baton_context *context, baton_log_level level, const char *message)
{
    if (context && context->params.log)
        context->params.log(context->params.log_user_data, level, message);
}

void baton_report_error(const baton_context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(latest_error, sizeof latest_error, format, arguments);
    va_end(arguments);
    log_message(context, BATON_LOG_ERROR, latest_error);
}

void baton_report_info(const baton_context *context, const char *format, ...)
{
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    log_message(context, BATON_LOG_INFO, message);
}

baton_result baton_check_known(const baton_context *context, uint64_t unknown_flags,
                               const uint64_t *reserved, size_t count)
{
    uint64_t unknown = unknown_flags;
    for (size_t i = 0; i < count; i++)
        unknown |= reserved[i];
    if (unknown)
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "an unknown flag or a reserved field is set: the struct was not zeroed, "
                          "or the program needs a newer libbaton");
    return BATON_OK;
}
