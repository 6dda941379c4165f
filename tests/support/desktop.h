// Drives the program's real window on an X display, through xdotool and xwd.
#pragma once

#include "support/images.h"

// Starts the program, with validation and --verify on, and waits for its window.
void window_launch(const char *arguments);

// Runs xdotool with "$WINDOW" set to the window.
void window_do(const char *xdotool_arguments);

// What the X server shows of the window.
struct image window_capture(void);

// Captures until `matches` passes on an image of this size, or fails after a while.
void window_await(int width, int height, bool (*matches)(struct image));

// Presses Esc, and waits for the program to end with status 0. Returns its stderr; free it.
char *window_quit(void);

// A test's teardown: ends the program if a failure left it running.
int window_kill(void **state);

// The life of a window on the quarters picture: shown, resized down to a pixel and back, and closed
// with Esc. Its stderr must hold `message`.
void check_window_life(const char *arguments, const char *message);

// Whether it has the built-in scene's sunset on the upper left and dark water on the lower right.
bool shows_showcase(struct image image);
