// Vsync on Wayland. A driver's own waits inside its present for the compositor to ask for a frame,
// which for a window out of sight is never. So the driver is told not to wait, and the wait is
// here, where it has a limit and input is heard.
#pragma once

#include "gpu/window/window.h"

// After glfwInit.
void wayland_start(void);
bool wayland_is_lost(void);

// Just before a present: asks to be told when the next frame is wanted.
void wayland_ask_for_turn(struct window *window);

// Returns at once if nothing was asked.
void wayland_await_turn(struct window *window);

void wayland_forget_turn(struct window *window);
