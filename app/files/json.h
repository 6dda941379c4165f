#pragma once

#include <stdio.h>

// Writes a quoted JSON string, or null for NULL. A file's name can be any bytes, so what is not
// UTF-8 becomes U+FFFD.
void json_write_string(FILE *stream, const char *text);
