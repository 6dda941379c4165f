// The display's libraries are not linked, so that a server needs none of them. GLFW opens them when
// it starts, and their functions are then looked up into a struct of pointers.
#pragma once

#include <dlfcn.h>

static inline void *look_up(void *library, const char *name, void **out)
{
    return *out = dlsym(library, name);
}

// Gives NULL if the library lacks the symbol.
#define LOOK_UP(library, table, name) look_up(library, #name, (void **)&(table).name)
