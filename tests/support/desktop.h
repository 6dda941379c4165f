// Drives the program's real window on an X display, through xdotool and xwd.
#pragma once

#include "support/images.h"

// Starts the program, with validation and --verify on, and waits for its window.
void window_launch(const char *arguments);
// The same for any program whose title begins with "Baton: ".
void window_launch_command(const char *words);

// Runs xdotool with "$WINDOW" set to the window.
void window_do(const char *xdotool_arguments);

// Real key presses, as xdotool names them.
void window_press(const char *keys);

// Waits until the program's stderr holds `text`.
void window_await_message(const char *text);

// Captures until `matches` passes on an image of this size, or fails after a while.
void window_await(int width, int height, bool (*matches)(struct image));

// Presses Esc, and waits for the program to end with status 0. Returns its stderr; free it.
char *window_quit(void);

// A test's teardown: ends the program if a failure left it running.
int window_kill(void **state);

// The life of a window on the quarters picture: shown, resized down to a pixel and back, and closed
// with Esc. Its stderr must hold `message`.
void check_window_life(const char *arguments, const char *message);

// Waits for the title to name this path, and for the quarters picture under the HUD.
void check_window_shows(const char *path, int width, int height);

// Whether it has the HUD's panel, with text in it and every stage in its legend.
bool shows_hud(struct image image);

// In the colour of the HUD's headings, from the left and top up to the right and bottom.
int count_accent_pixels(struct image image, int left, int top, int right, int bottom);

// Whether it has the built-in scene's sunset on the upper left and dark water on the lower right.
bool shows_showcase(struct image image);
