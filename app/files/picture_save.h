// Saves frames. The name's extension decides the format. A device or a pipe with none gets PNG.
#pragma once

#include "files/formats/formats.h"

// Whether a file of this name holds linear light, and not what the display shows.
bool picture_name_is_for_light(const char *name);

bool picture_name_holds_alpha(const char *name);

// Finds a wrong extension or an unwritable place before the run, and changes nothing.
enum status picture_check_name(const char *name);

enum status picture_save(const char *name, const struct saved_frame *frame);
