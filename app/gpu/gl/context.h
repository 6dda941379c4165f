// The current OpenGL context: its errors, and what it runs on.
#pragma once

#include <epoxy/gl.h>

#include "base/status.h"
#include "base/uuid.h"

// Fails if any OpenGL call since the last check did. `work` says what they were doing.
enum status gl_check(const char *work);

// Sends the context's debug output to --validate.
void gl_validate(void);

const char *gl_string(GLenum name);
bool gl_is_software(void);

// False if the driver does not tell.
bool gl_device_uuid(uint8_t uuid[UUID_BYTES]);
