// What every test includes.
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "base/status.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

// cmocka's failures leave by longjmp, which its header does not tell the static analyser.
#define require(condition, ...)    \
    do {                           \
        if (!(condition)) {        \
            fail_msg(__VA_ARGS__); \
            abort();               \
        }                          \
    } while (0)

#define assert_ok(call) require((call) == STATUS_OK, "%s: %s", #call, failure_take())

#define assert_near(value, expected, tolerance)                                                \
    require(fabs((double)(value) - (double)(expected)) <= (tolerance), "%s is %.7g, not %.7g", \
            #value, (double)(value), (double)(expected))

#define assert_contains(text, part) require(strstr(text, part), "no \"%s\" in: %s", part, text)

// A seeded generator that is the same everywhere (xorshift).
static inline uint32_t next_random(uint32_t *seed)
{
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    return *seed;
}

static inline float random_unit(uint32_t *seed)
{
    return (float)(next_random(seed) >> 8) / (1 << 24);
}
