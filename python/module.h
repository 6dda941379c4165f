// What the module's files share.
#pragma once

// Use neither Py_RETURN_NONE nor a format with '#'. Built with the headers of 3.12 or 3.13, they
// break on an older Python, though the wheel is tagged for it.
#include <Python.h>

#include <baton/view.h>

#define MEMORY_CAPSULE "baton.memory"

// Every call that may wait lets other threads run.
#define WITHOUT_GIL(result, call)                   \
    do {                                            \
        PyThreadState *saved = PyEval_SaveThread(); \
        (result) = (call);                          \
        PyEval_RestoreThread(saved);                \
    } while (0)

PyObject *none_unless(baton_view_result result);
int to_pointer(PyObject *address, void *out);

PyObject *arrays_show(PyObject *module, PyObject *arguments);
PyObject *arrays_geometry(PyObject *module, PyObject *arguments);
PyObject *arrays_remove(PyObject *module, PyObject *arguments);

PyObject *input_set_text(PyObject *module, PyObject *arguments);
PyObject *input_set_title(PyObject *module, PyObject *arguments);
PyObject *input_set_drag(PyObject *module, PyObject *arguments);
PyObject *input_slider(PyObject *module, PyObject *arguments);
PyObject *input_integer_slider(PyObject *module, PyObject *arguments);
PyObject *input_checkbox(PyObject *module, PyObject *arguments);
PyObject *input_button(PyObject *module, PyObject *arguments);
PyObject *input_next_event(PyObject *module, PyObject *address);
PyObject *input_describe_pixel(baton_view_pixel pixel);

PyObject *dlpack_describe(PyObject *module, PyObject *capsule);
PyObject *dlpack_lend(PyObject *module, PyObject *arguments);

void notices_keep(const char *line);
PyObject *notices_take(PyObject *module, PyObject *unused);

PyObject *doctor_run(PyObject *module, PyObject *arguments);
