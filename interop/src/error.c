#include "error.h"

#include <stdarg.h>
#include <stdio.h>

#include "context.h"

#define MESSAGE_BYTES 512

static _Thread_local char latest_error[MESSAGE_BYTES];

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

baton_result baton_check_reserved(const baton_context *context, const uint64_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (words[i] != 0)
            return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                              "a reserved field is set: the struct was not zeroed, or the program "
                              "needs a newer libbaton");
    }
    return BATON_OK;
}
