// Xlib ends the process when the server refuses a request or the connection is lost, even for a
// request that a driver made. These functions keep such errors of Baton's own display instead, and
// pass every other display's on to the toolkit that had the handler before.
#pragma once

#include "base/status.h"

// Both are for the thread that uses GLFW: straight after glfwInit, and after glfwTerminate.
void x11_start(void);
void x11_stop(void);

// These two go round the making of a window. The first puts Baton's handlers back on top of any
// that a toolkit has set since. The second is for GLFW before 3.3.7, which drops the error handler.
void x11_take_handlers(void);
void x11_restore_handler(void);

// Fails if a request has been refused since the last call.
enum status x11_take_error(void);

// Never true before libX11 1.7, which ends the process whatever its handler does.
bool x11_is_lost(void);
