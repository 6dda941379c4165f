// What the module's files share.
#pragma once

// Use neither Py_RETURN_NONE nor a format with '#'. Built with the headers of 3.12 or 3.13, they
// break on an older Python, though the wheel is tagged for it.
#include <Python.h>

#include <baton/view.h>

#define MEMORY_CAPSULE "baton.memory"

PyObject *dlpack_describe(PyObject *module, PyObject *capsule);
PyObject *dlpack_lend(PyObject *module, PyObject *arguments);

void notices_keep(const char *line);
PyObject *notices_take(PyObject *module, PyObject *unused);

PyObject *doctor_run(PyObject *module, PyObject *arguments);
