// Questions about file names.
#pragma once

#include "os/files.h"

struct file_name {
    char text[PATH_BYTES + 1]; // If it is cut short, it is still too long to open.
};

// Ignores letter case. `extension` starts with its dot.
bool has_extension(const char *path, const char *extension);

// Whether the two names lead to one ordinary file. "-" is the standard output, or input.
bool would_overwrite(const char *output, const char *input);

// The open descriptor that "-", /dev/stdout, /dev/fd/3 and the like name as an output, or -1.
int descriptor_named(const char *name);

// Whether the name is an open descriptor, a pipe or a device such as a terminal. Any of them could
// keep a reader waiting, or be readable only once.
bool is_stream(const char *name);
bool is_named_pipe(const char *name);

// As fopen, with "-" for the standard input.
FILE *open_input(const char *name);

// Closing the stream leaves `fd` open. NULL, with errno set, if it fails.
FILE *open_duplicate(int fd, const char *mode);

// Finds the first of baton-001, baton-002 and so on that the current folder has with none of the
// `extensions`, a list that ends in NULL. `out` gets that name with the first extension.
void unused_name(char *out, size_t room, const char *const *extensions);
