#include "base/uuid.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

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
