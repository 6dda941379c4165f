// Keeps the view's notices until Python asks for them. The view's thread never takes the GIL, for
// which it could wait for ever, and there is no lock for a fork to inherit.
#include "module.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct notice {
    struct notice *earlier;
    char text[];
};

static _Atomic(struct notice *) latest;

void notices_keep(const char *line)
{
    const size_t bytes = strlen(line) + 1;
    struct notice *notice = malloc(sizeof *notice + bytes);
    if (!notice)
        return;
    memcpy(notice->text, line, bytes);
    notice->earlier = latest;
    while (!atomic_compare_exchange_weak(&latest, &notice->earlier, notice)) {
    }
}

// Gives the notices as a list, oldest first.
PyObject *notices_take(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    PyObject *list = PyList_New(0);
    for (struct notice *notice = atomic_exchange(&latest, NULL), *earlier; notice;
         notice = earlier) {
        PyObject *text = list ? PyUnicode_DecodeFSDefault(notice->text) : NULL;
        if (!text || PyList_Insert(list, 0, text) < 0)
            Py_CLEAR(list);
        Py_XDECREF(text);
        earlier = notice->earlier;
        free(notice);
    }
    return list;
}
