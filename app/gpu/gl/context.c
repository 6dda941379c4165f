#include "gpu/gl/context.h"

#include <string.h>

#include "base/validation.h"
#include "base/watchdog.h"

enum status gl_check(const char *work)
{
    const GLenum error = glGetError();
    if (error == GL_NO_ERROR)
        return STATUS_OK;
    TRY(watchdog_probe());
    return FAIL(STATUS_FAILED, "OpenGL error 0x%04x%s while %s", error,
                error == GL_OUT_OF_MEMORY ? " (out of memory)" : "", work);
}

static void GLAPIENTRY on_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                  GLsizei length, const GLchar *message, const void *user_data)
{
    (void)source, (void)id, (void)length, (void)user_data;
    // Drivers use notifications and performance messages only to narrate: where a buffer lives, or
    // that a transfer had to wait.
    if (severity != GL_DEBUG_SEVERITY_NOTIFICATION && type != GL_DEBUG_TYPE_PERFORMANCE)
        validation_report("OpenGL", message);
}

void gl_validate(void)
{
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(on_message, NULL);
}

const char *gl_string(GLenum name)
{
    const GLubyte *text = glGetString(name);
    return text ? (const char *)text : "unknown";
}

bool gl_is_software(void)
{
    return strstr(gl_string(GL_RENDERER), "llvmpipe") || strstr(gl_string(GL_RENDERER), "softpipe");
}

bool gl_device_uuid(uint8_t uuid[UUID_BYTES])
{
    if (!epoxy_has_gl_extension("GL_EXT_memory_object"))
        return false;
    glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, uuid);
    return glGetError() == GL_NO_ERROR;
}
