#include "base/utf8.h"

#include <stdbool.h>

int utf8_decode(const char *text, uint32_t *codepoint)
{
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *codepoint = *bytes;
    if (*bytes < 0x80)
        return 1;
    if (*bytes < 0xc0 || *bytes >= 0xf8)
        return 0;

    const int length = *bytes < 0xe0 ? 2 : *bytes < 0xf0 ? 3 : 4;
    uint32_t code = *bytes & 0x7fu >> length;
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fu);
    }
    *codepoint = code;
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= lowest[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

uint32_t utf8_take(const char **text)
{
    uint32_t codepoint = 0;
    int length = utf8_decode(*text, &codepoint);
    if (length == 0) {
        codepoint = '?';
        for (length = 1; length < UTF8_MAX_BYTES && ((*text)[length] & 0xc0) == 0x80; length++)
            continue;
    }
    *text += length;
    return codepoint;
}

void utf8_write(uint32_t codepoint, char *out)
{
    const int more = (codepoint > 0x7f) + (codepoint > 0x7ff) + (codepoint > 0xffff);
    out[0] = (char)((more > 0 ? 0xf80u >> more & 0xf0 : 0) | codepoint >> 6 * more);
    for (int i = 1; i <= more; i++)
        out[i] = (char)(0x80 | (codepoint >> 6 * (more - i) & 0x3f));
}
