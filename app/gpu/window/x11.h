// Xlib ends the process when the server refuses a request or the connection is lost, even for a
// request that a driver made. These functions record such errors instead, if they are on Baton's
// own display. Other displays' errors go on to the toolkit that had the handler before.
#pragma once

#include "base/status.h"

// On the thread that uses GLFW, start straight after glfwInit, and stop after glfwTerminate.
void x11_start(void);
void x11_stop(void);

// Before making a window, x11_take_handlers puts Baton's handlers back on top of any that a toolkit
// has set. Afterwards, x11_restore_handler sets the error handler, which GLFW before 3.3.7 drops.
void x11_take_handlers(void);
void x11_restore_handler(void);

// Fails if a request has been refused since the last call.
enum status x11_take_error(void);

// Never true before libX11 1.7, which ends the process whatever its handler does.
bool x11_is_lost(void);
