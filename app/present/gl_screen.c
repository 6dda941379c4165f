#include "present/gl_screen.h"

#include "core/validation.h"

enum status gl_check(const char *work)
{
    const GLenum error = glGetError();
    if (error == GL_NO_ERROR)
        return STATUS_OK;
    return FAIL(STATUS_FAILED, "OpenGL error 0x%04x while %s", error, work);
}

static void GLAPIENTRY on_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                  GLsizei length, const GLchar *message, const void *user_data)
{
    (void)source, (void)id, (void)length, (void)user_data;
    // Drivers use these two to narrate: where a buffer lives, or that a transfer had to wait.
    if (severity != GL_DEBUG_SEVERITY_NOTIFICATION && type != GL_DEBUG_TYPE_PERFORMANCE)
        validation_report("OpenGL", message);
}

void gl_screen_set_up(bool vsync, bool validate)
{
    window_set_swap_interval(vsync);
    if (validate) {
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        glDebugMessageCallback(on_message, NULL);
    }
}

void gl_screen_create(struct gl_screen *screen, struct extent size)
{
    screen->size = size;
    glCreateTextures(GL_TEXTURE_2D, 1, &screen->texture);
    glCreateFramebuffers(1, &screen->framebuffer);
    glNamedFramebufferTexture(screen->framebuffer, GL_COLOR_ATTACHMENT0, screen->texture, 0);
}

void gl_screen_destroy(struct gl_screen *screen)
{
    glDeleteFramebuffers(1, &screen->framebuffer);
    glDeleteTextures(1, &screen->texture);
    *screen = (struct gl_screen){0};
}

void gl_screen_draw(const struct gl_screen *screen, const struct window *window)
{
    const struct extent from = screen->size;
    const struct extent to = window->framebuffer_size;
    // Mesa notices that the window was resized only when the viewport is set.
    glViewport(0, 0, (GLsizei)to.width, (GLsizei)to.height);
    // OpenGL's row 0 is the bottom, so the blit turns the picture over.
    glBlitNamedFramebuffer(screen->framebuffer, 0, 0, 0, (GLint)from.width, (GLint)from.height, 0,
                           (GLint)to.height, (GLint)to.width, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}
