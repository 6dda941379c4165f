// Vsync on Wayland. With its own vsync, a driver blocks in the present until the compositor asks
// for a frame, which never happens while the window is out of sight. So the driver is told not to
// wait, and the wait is done here, where it has a time limit and input is still handled.
#pragma once

#include "gpu/window/window.h"

// After glfwInit.
void wayland_start(void);
bool wayland_is_lost(void);

// Just before a present: asks to be told when the next frame is wanted.
void wayland_ask_for_turn(struct window *window);

// Waits until the compositor wants a frame. Returns at once if no turn was asked for.
void wayland_await_turn(struct window *window);

void wayland_forget_turn(struct window *window);
