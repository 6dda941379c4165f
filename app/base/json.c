#include "base/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

json_t *json_text(const char *text)
{
    static const char replacement[3] = {'\xef', '\xbf', '\xbd'};
    if (!text)
        return json_null();
    char *clean = malloc(sizeof replacement * strlen(text) + 1);
    if (!clean)
        return NULL;
    size_t size = 0;
    for (const char *at = text; *at;) {
        uint32_t character = 0;
        const size_t length = (size_t)utf8_decode(at, &character);
        memcpy(clean + size, length ? at : replacement, length ? length : sizeof replacement);
        size += length ? length : sizeof replacement;
        at += length ? length : 1;
    }
    json_t *string = json_stringn(clean, size);
    free(clean);
    return string;
}

json_t *json_figure(double value)
{
    if (fabs(value) < 1e15 && value == floor(value))
        return json_integer((json_int_t)value);
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_count(uint64_t count)
{
    return count > 0 ? json_integer((json_int_t)count) : json_null();
}

static void drop(json_t **container)
{
    json_decref(*container);
    *container = NULL;
}

void json_put(json_t **container, const char *key, json_t *value)
{
    if (json_object_set_new(*container, key, value) != 0)
        drop(container);
}

void json_push(json_t **container, json_t *value)
{
    if (json_array_append_new(*container, value) != 0)
        drop(container);
}

enum status json_write(FILE *stream, const json_t *value)
{
    // Seven digits are all that a float has, so 0.04f comes out as 0.04.
    const size_t style = JSON_INDENT(2) | JSON_REAL_PRECISION(7);
    if (!value || (json_dumpf(value, stream, style) != 0 && !ferror(stream)))
        return FAIL_NO_MEMORY();
    fputc('\n', stream);
    return STATUS_OK;
}
