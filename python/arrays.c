// The calls that take arrays. The to_ functions are for PyArg_ParseTuple's O&.
#include "module.h"

#include <stdlib.h>

struct array {
    baton_view_array array;
    int64_t strides[3];
};

static int to_array(PyObject *description, void *address)
{
    struct array *out = address;
    int64_t *shape = out->array.shape;
    if (description == Py_None)
        return true;
    out->array.strides = out->strides;
    return PyArg_ParseTuple(description, "O&i(LLL)(LLL)", to_pointer, &out->array.data,
                            &out->array.type, &shape[0], &shape[1], &shape[2], &out->strides[0],
                            &out->strides[1], &out->strides[2]);
}

static int to_scale(PyObject *description, void *address)
{
    baton_view_scale *out = address;
    int is_auto = 0;
    const bool is_parsed =
        description == Py_None ||
        PyArg_ParseTuple(description, "ddpz", &out->low, &out->high, &is_auto, &out->colormap);
    out->is_auto = is_auto;
    return is_parsed;
}

static bool take_picture(PyObject *description, struct array *array, baton_view_picture *out)
{
    const bool is_parsed = PyArg_ParseTuple(description, "O&O&LLO&zI", to_array, array, to_pointer,
                                            &out->stream, &out->count, &out->stride, to_scale,
                                            &out->scale, &out->caption, &out->flags);
    out->array = array->array;
    return is_parsed;
}

PyObject *arrays_show(PyObject *module, PyObject *arguments)
{
    (void)module;
    baton_view *view = NULL;
    PyObject *given = NULL;
    uint32_t flags = 0;
    baton_view_result result = BATON_VIEW_OK;
    if (!PyArg_ParseTuple(arguments, "O&O!I", to_pointer, &view, &PyTuple_Type, &given, &flags))
        return NULL;
    const int count = (int)PyTuple_Size(given);
    baton_view_picture *pictures = calloc((size_t)count + 1, sizeof *pictures);
    struct array *arrays = calloc((size_t)count + 1, sizeof *arrays);
    bool is_parsed = (pictures && arrays) || PyErr_NoMemory();
    for (int i = 0; pictures && arrays && is_parsed && i < count; i++)
        is_parsed = take_picture(PyTuple_GetItem(given, i), &arrays[i], &pictures[i]);
    if (is_parsed)
        WITHOUT_GIL(result, baton_view_show_grid(view, pictures, count, flags));
    free(pictures);
    free(arrays);
    return is_parsed ? none_unless(result) : NULL;
}

// The indices are edges if the shape is of lines, and otherwise triangles.
PyObject *arrays_geometry(PyObject *module, PyObject *arguments)
{
    (void)module;
    baton_view *view = NULL;
    struct array positions = {0}, colours = {0}, indices = {0};
    baton_view_shapes shapes = {0};
    PyObject *given_scale = NULL;
    baton_view_scale scale = {0};
    struct CUstream_st *stream = NULL;
    int is_of_lines = 0;
    uint32_t flags = 0;
    baton_view_result result;
    if (!PyArg_ParseTuple(arguments, "O&O&O&O&pfOsO&I", to_pointer, &view, to_array, &positions,
                          to_array, &colours, to_array, &indices, &is_of_lines, &shapes.point_size,
                          &given_scale, &shapes.name, to_pointer, &stream, &flags) ||
        !to_scale(given_scale, &scale))
        return NULL;
    shapes.positions = positions.array;
    shapes.colors = colours.array;
    shapes.scale = given_scale == Py_None ? NULL : &scale;
    const baton_view_array *edges = indices.array.strides ? &indices.array : NULL;
    if (!is_of_lines)
        shapes.triangles = indices.array;
    WITHOUT_GIL(result, is_of_lines ? baton_view_lines(view, &shapes, edges, stream, flags)
                                    : baton_view_geometry(view, &shapes, stream, flags));
    return none_unless(result);
}

PyObject *arrays_remove(PyObject *module, PyObject *arguments)
{
    (void)module;
    baton_view *view = NULL;
    const char *name = NULL;
    baton_view_result result;
    if (!PyArg_ParseTuple(arguments, "O&s", to_pointer, &view, &name))
        return NULL;
    WITHOUT_GIL(result, baton_view_remove(view, name));
    return none_unless(result);
}
