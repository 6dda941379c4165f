// Xlib ends a program whose request the server refuses, even a request that a driver made. These
// keep the error instead, for whoever has another way to try.
#pragma once

#include "base/status.h"

// Again after making a window, since GLFW before 3.3.7 then drops the handler.
void x11_catch_errors(void);
// The handler is the whole process's, so this gives it back to any other toolkit.
void x11_release_errors(void);

// Fails if a request has been refused since the last call.
enum status x11_take_error(void);
