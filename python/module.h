// What the module's two files share.
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <baton/view.h>

#define MEMORY_CAPSULE "baton.memory"

PyObject *dlpack_describe(PyObject *module, PyObject *capsule);
PyObject *dlpack_lend(PyObject *module, PyObject *arguments);
