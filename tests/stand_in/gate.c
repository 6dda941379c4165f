#include "stand_in/gate.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GATE_COUNT 512

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct gate gates[GATE_COUNT];

// C has no closures, so each gate gets a function that knows its number, from 0000 to 0777.
// clang-format off
#define EACH_OF_8(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define EACH_OF_64(X, n) EACH_OF_8(X, n##0) EACH_OF_8(X, n##1) EACH_OF_8(X, n##2) EACH_OF_8(X, n##3) \
                         EACH_OF_8(X, n##4) EACH_OF_8(X, n##5) EACH_OF_8(X, n##6) EACH_OF_8(X, n##7)
#define EACH_GATE(X) EACH_OF_64(X, 00) EACH_OF_64(X, 01) EACH_OF_64(X, 02) EACH_OF_64(X, 03) \
                     EACH_OF_64(X, 04) EACH_OF_64(X, 05) EACH_OF_64(X, 06) EACH_OF_64(X, 07)
// clang-format on

#define DEFINE(n)                                                     \
    static uintptr_t enter_##n(WORDS)                                 \
    {                                                                 \
        return gates[n].handler(&gates[n], (uintptr_t[]){THE_WORDS}); \
    }
EACH_GATE(DEFINE)

#define LIST(n) (any_function) enter_##n,
static const any_function entrances[GATE_COUNT] = {EACH_GATE(LIST)};

any_function gate_for(const char *name, any_function function, gate_handler handler)
{
    pthread_mutex_lock(&lock);
    struct gate *gate = gates;
    while (gate->function && (gate->function != function || strcmp(gate->name, name) != 0)) {
        if (++gate == gates + GATE_COUNT)
            abort();
    }
    if (!gate->function) {
        *gate = (struct gate){.function = function, .handler = handler};
        snprintf(gate->name, sizeof gate->name, "%s", name);
    }
    pthread_mutex_unlock(&lock);
    return entrances[gate - gates];
}

uintptr_t gate_call(const struct gate *gate, const uintptr_t *arguments)
{
    const uintptr_t *w = arguments;
    return ((uintptr_t (*)(WORDS))gate->function)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7],
                                                  w[8], w[9], w[10]);
}
