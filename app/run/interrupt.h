// Ctrl-C, SIGTERM and SIGHUP end a run early but in good order, with whole files. Another signal
// some seconds later kills.
#pragma once

#include "core/status.h"

void interrupt_listen(void);
bool interrupt_has_come(void);

// Exits with `status` if the program is still running by then.
void interrupt_set_deadline(unsigned seconds, enum status status);

// Dies of the signal, if one came, so that a calling script knows.
void interrupt_pass_on(void);
