// The display's libraries are not linked, so that a server needs none of them. GLFW opens them when
// it starts, and their functions are then looked up into a struct of pointers.
#pragma once

#include <dlfcn.h>

// Gives NULL if the library lacks the symbol.
#define LOOK_UP(library, table, name) (*(void **)&(table).name = dlsym(library, #name))
