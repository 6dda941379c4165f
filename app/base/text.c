#include "base/text.h"

#include <math.h>
#include <stdarg.h>

#include "base/utf8.h"

int text_length(const char *text)
{
    int length = 0;
    for (; *text; length++)
        utf8_take(&text);
    return length;
}

void text_append(char *text, size_t room, const char *format, ...)
{
    const size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, room - length, format, arguments);
    va_end(arguments);
}

struct phrase phrase(const char *format, ...)
{
    struct phrase out;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out.text, sizeof out.text, format, arguments);
    va_end(arguments);
    return out;
}

struct phrase duration_text(double microseconds)
{
    static const char *const units[] = {"µs", "ms", "s"};
    if (isnan(microseconds))
        return phrase("–");
    double value = microseconds;
    size_t unit = 0;
    for (; fabs(value) >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        value /= 1000;
    const int decimals = fabs(value) >= 99.95 ? 0 : fabs(value) >= 9.995 || unit == 0 ? 1 : 2;
    return phrase("%.*f %s", decimals, value, units[unit]);
}
