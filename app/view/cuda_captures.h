// Keeps a view out of the way of the CUDA graphs that its caller captures.
#pragma once

#include "view/converter.h"

#if BATON_WITH_CUDA
// By default, a thread that so much as asks after an event spoils another thread's capture.
enum status ignore_other_threads_captures(void);

// Work on such a stream would not run, and its event could not be asked after.
enum status refuse_if_captured(struct converter *converter, struct place place);
#else
#define ignore_other_threads_captures() STATUS_OK
#define refuse_if_captured(converter, place) ((void)(converter), STATUS_OK)
#endif
