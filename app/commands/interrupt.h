// Every way of ending that a process can catch keeps what the run has measured.
//
// A signal that asks it to end, such as Ctrl-C, makes the next frame the last. There is no next
// frame after a crash, after a library's call of exit, as Xlib's when its server goes, or after a
// second signal some seconds later. Those call `save`, on the thread that they come to.
#pragma once

#include "base/status.h"

void interrupt_listen(void (*save)(void *context), void *context);
void interrupt_forget_rescue(void);

bool interrupt_has_come(void);

// Exits with `status` if the program is still running by then.
void interrupt_set_deadline(unsigned seconds, int status);

// Dies of the signal, if one came, so that a calling script knows.
void interrupt_pass_on(void);
