#pragma once

// What libbaton does with a texture and a buffer, and what it refuses. It makes its own OpenGL
// context.
void check_gl_registration(void);
