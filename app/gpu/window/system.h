// The connection to X11, Wayland or Windows, which all windows share.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/status.h"

// Fails if there is no display.
enum status window_system_start(void);
// Like window_system_start, for a view, which runs on a thread of its own in someone else's
// program. It also fails if that program uses GLFW.
enum status window_system_start_as_guest(void);
void window_system_stop(void);

// After a start, gives "x11", "wayland" or "win32", or NULL if GLFW does not tell.
const char *window_system_name(void);

bool window_system_is_wayland(void);

// The instance extensions that a surface needs, or none if Vulkan cannot reach this window system.
const char *const *window_system_extensions(uint32_t *count);

// Whether the last poll found the X server or the compositor gone. Every window must then close.
bool window_system_is_lost(void);

// Gathers every window's input, and never waits.
void window_system_poll(void);

// Why this thread's last call to GLFW failed.
const char *glfw_error(void);
