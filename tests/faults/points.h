// A failure point is a call that can fail, with the chain of calls that led to it. So one line of
// code has a point for start-up, another for a resize, and so on.
//
// $FAULT_POINTS names a file that gets a line for each point reached: its number, the call, and the
// return addresses. $FAULT_AT is the number of one that is to fail, the first time it is reached.
#pragma once

#include <stdbool.h>

bool should_fail(const char *call);
