// Puts a texture on an OpenGL window. Both OpenGL presenters end here.
#pragma once

#include <epoxy/gl.h>

#include "window/window.h"

// Fails if any OpenGL call since the last check did. `work` says what they were doing.
enum status gl_check(const char *work);

// Once for a new context.
void gl_screen_set_up(bool vsync, bool validate);

struct gl_screen {
    GLuint texture; // RGBA8, with row 0 at the top.
    GLuint framebuffer;
    struct extent size;
};

// The caller gives the texture its storage.
void gl_screen_create(struct gl_screen *screen, struct extent size);
void gl_screen_destroy(struct gl_screen *screen);

// Into the back buffer.
void gl_screen_draw(const struct gl_screen *screen, const struct window *window);
