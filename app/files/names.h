// Questions about file names.
#pragma once

#include <stdbool.h>

// In any case. `extension` starts with its dot.
bool has_extension(const char *path, const char *extension);

// False if either does not exist.
bool is_same_file(const char *a, const char *b);
