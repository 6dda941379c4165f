// A signal that asks the program to end, such as Ctrl-C, makes the next frame the last. A second
// one, some seconds later, ends it at once.
#pragma once

#include "base/status.h"

void interrupt_listen(void);

bool interrupt_has_come(void);

// Exits with `status` if the program is still running after `seconds`.
void interrupt_set_deadline(unsigned seconds, int status);

// Dies of the signal, if one came, so that a calling script knows.
void interrupt_pass_on(void);
