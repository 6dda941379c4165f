// Questions about file names.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// In any case. `extension` starts with its dot.
bool has_extension(const char *path, const char *extension);

// False if either does not exist.
bool is_same_file(const char *a, const char *b);

// A pipe or a terminal, which could keep a reader waiting.
bool is_stream(const char *path);

// The first of baton-001, baton-002 and so on that the current folder has with none of these
// extensions, which end in NULL. It gets the first of them.
void unused_name(char *out, size_t room, const char *const *extensions);
