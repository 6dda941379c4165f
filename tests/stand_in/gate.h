// Puts one handler in front of many functions, whatever their signatures.
//
// It rests on 64-bit calling conventions: integers and pointers each take one word, and a
// function ignores arguments beyond its own. So none may take a float, or more than eleven.
#pragma once

#include <stdint.h>

#define WORDS                                                                                  \
    uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e, uintptr_t f, uintptr_t g, \
        uintptr_t h, uintptr_t i, uintptr_t j, uintptr_t k
#define THE_WORDS a, b, c, d, e, f, g, h, i, j, k

typedef void (*any_function)(void);

struct gate;
typedef uintptr_t (*gate_handler)(const struct gate *gate, const uintptr_t *arguments);

struct gate {
    char name[64];
    any_function function;
    gate_handler handler;
};

// What to hand out in place of `function`.
any_function gate_for(const char *name, any_function function, gate_handler handler);

// For a handler: calls the function itself.
uintptr_t gate_call(const struct gate *gate, const uintptr_t *arguments);

// ISO C has no cast between a function's address and data's.
union address {
    void *data;
    any_function function;
    uintptr_t word;
};
