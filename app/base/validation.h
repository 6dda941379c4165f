// What --validate hears, from Vulkan's layer and OpenGL's debug output. Any thread may report.
#pragma once

#include "base/status.h"

void validation_report(const char *api, const char *message);

// Fails if anything has been reported.
enum status validation_verdict(void);
