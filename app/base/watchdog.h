// Ends a run that the GPU holds up.
//
// Timeouts cannot do that alone: behind a kernel that never ends, a submit, a present, a map or a
// free may block too, and none of them takes a timeout. So the engine's thread marks the calls that
// a GPU could hold up, and another thread acts if one has not returned within $BATON_PATIENCE
// seconds.
#pragma once

#include "base/status.h"

// Each macro yields its call's status. They nest, and the innermost decides. What may rightly take
// long is not watched: work on the CPU, or a wait for the display.
#define WATCHED(call) WATCHED_IF(true, call)
#define WATCHED_IF(is_watched, call) (watchdog_enter(is_watched), watchdog_leave(call))

void watchdog_enter(bool is_watched);
enum status watchdog_leave(enum status status);

// `give_up` runs on the watchdog's thread, with the cause recorded, and must end the process. The
// main thread then stays inside its watched call, so the rest of its state is safe to use.
enum status watchdog_start(void (*give_up)(void *context), void *context);
void watchdog_stop(void);

// To a graphics API, a kernel that has faulted is a lost device, an error, or a signal that never
// comes. So watchdog_probe is asked for the cause before a lost device or an error is reported, and
// between the slices of a wait that can time out.
#define WAIT_SLICE_NS 100000000

// A NULL `probe` removes the probe.
void watchdog_set_probe(enum status (*probe)(void *context), void *context);
enum status watchdog_probe(void);
