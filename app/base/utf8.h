#pragma once

#include <stdint.h>

#define UTF8_MAX_BYTES 4
#define UTF8_MARK "\xef\xbb\xbf" // Some editors start a file with it.

// The length of the character at `text`, or 0 if it is not well-formed UTF-8.
int utf8_decode(const char *text, uint32_t *codepoint);

// Moves *text past one character. Bytes that are not UTF-8 give a question mark.
uint32_t utf8_take(const char **text);

// Writes up to UTF8_MAX_BYTES, and no terminator.
void utf8_write(uint32_t codepoint, char *out);
