#pragma once

#include <stdio.h>

#include "base/status.h"

// The program's listener for notices.
static inline void console_print_notice(const char *text)
{
    fputs(text, stderr);
}

// Fails if any write to the standard output has failed.
static inline enum status flush_stdout(void)
{
    return fflush(stdout) == 0 && !ferror(stdout)
               ? STATUS_OK
               : FAIL(STATUS_FAILED, "cannot write to standard output");
}
