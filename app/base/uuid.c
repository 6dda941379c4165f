#include "base/uuid.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

#define MOST_INDEX_DIGITS 9 // An int has room for any number of this many digits.

void uuid_format(const uint8_t bytes[UUID_BYTES], char text[UUID_TEXT_BYTES])
{
    int length = 0;
    for (size_t i = 0; i < UUID_BYTES; i++) {
        const bool starts_group = i == 4 || i == 6 || i == 8 || i == 10;
        length += snprintf(text + length, (size_t)(UUID_TEXT_BYTES - length), "%s%02x",
                           starts_group ? "-" : "", bytes[i]);
    }
}

const char *uuid_in(const char *text)
{
    const char *uuid = strncasecmp(text, "GPU-", 4) ? text : text + 4;
    const size_t length = strspn(uuid, "0123456789abcdefABCDEF-");
    return length == UUID_TEXT_BYTES - 1 && !uuid[length] ? uuid : NULL;
}

static int index_in(const char *text)
{
    const size_t digits = strspn(text, "0123456789");
    return digits > 0 && digits <= MOST_INDEX_DIGITS && !text[digits] ? (int)strtol(text, NULL, 10)
                                                                      : -1;
}

int cuda_index_in(const char *name)
{
    if (!name || !starts_with(name, "cuda"))
        return -1;
    const char *rest = name + strlen("cuda");
    return !*rest ? 0 : *rest == ':' ? index_in(rest + 1) : -1;
}

bool is_device_name(const char *text)
{
    return index_in(text) >= 0 || cuda_index_in(text) >= 0 || uuid_in(text);
}
