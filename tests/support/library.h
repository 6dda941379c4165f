// Assertions on libbaton's results.
#pragma once

#include <baton/baton.h>

#include "support/test.h"

#define assert_baton(call) require((call) == BATON_OK, "%s: %s", #call, baton_error_message())

static inline void assert_error(baton_result result, baton_result expected, const char *cause)
{
    assert_int_equal(result, expected);
    assert_contains(baton_error_message(), cause);
}
