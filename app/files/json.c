#include "files/json.h"

#include "core/utf8.h"

void json_write_string(FILE *stream, const char *text)
{
    if (!text) {
        fputs("null", stream);
        return;
    }
    fputc('"', stream);
    for (const char *at = text; *at;) {
        uint32_t character = 0;
        const int length = utf8_decode(at, &character);
        if (length == 0)
            fputs("\\ufffd", stream);
        else if (character < 0x20)
            fprintf(stream, "\\u%04x", character);
        else if (character == '"' || character == '\\')
            fprintf(stream, "\\%c", *at);
        else
            fwrite(at, 1, (size_t)length, stream);
        at += length ? length : 1;
    }
    fputc('"', stream);
}
