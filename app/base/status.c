#include "base/status.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

static _Thread_local char failure[LINE_BYTES];
static _Thread_local bool failure_is_recorded;
static void (*notice_listener)(const char *text);

void failure_record(const char *format, ...)
{
    if (failure_is_recorded)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure, sizeof failure, format, arguments);
    va_end(arguments);
    failure_is_recorded = true;
}

void failure_prefix(const char *format, ...)
{
    char place[LINE_BYTES];
    char cause[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    snprintf(cause, sizeof cause, "%s", failure_take());
    failure_record("%s: %s", place, cause);
}

bool failure_is_pending(void)
{
    return failure_is_recorded;
}

void failure_forget(void)
{
    failure_is_recorded = false;
}

const char *failure_take(void)
{
    failure_forget();
    return failure;
}

void notice_set_listener(void (*listener)(const char *text))
{
    notice_listener = listener;
}

void notice_verbatim(const char *text)
{
    if (notice_listener)
        notice_listener(text);
}

void notice(const char *format, ...)
{
    char text[LINE_BYTES + sizeof "baton: \n"];
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);

    // A file's name may hold a newline or a terminal escape.
    for (char *c = line; *c; c++) {
        if (iscntrl((unsigned char)*c))
            *c = ' ';
    }
    snprintf(text, sizeof text, "baton: %s\n", line);
    notice_verbatim(text);
}
