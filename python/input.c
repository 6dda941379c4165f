// The calls for text, controls and events. None waits, so they keep the GIL.
#include "module.h"

static PyObject *call_with_text(baton_view_result (*call)(baton_view *, const char *),
                                PyObject *arguments)
{
    baton_view *view = NULL;
    const char *text = NULL;
    return PyArg_ParseTuple(arguments, "O&s", to_pointer, &view, &text)
               ? none_unless(call(view, text))
               : NULL;
}

PyObject *input_set_text(PyObject *module, PyObject *arguments)
{
    (void)module;
    return call_with_text(baton_view_set_text, arguments);
}

PyObject *input_set_title(PyObject *module, PyObject *arguments)
{
    (void)module;
    return call_with_text(baton_view_set_title, arguments);
}

PyObject *input_set_drag(PyObject *module, PyObject *arguments)
{
    (void)module;
    return call_with_text(baton_view_set_drag, arguments);
}

PyObject *input_slider(PyObject *module, PyObject *arguments)
{
    (void)module;
    baton_view *view = NULL;
    const char *name = NULL;
    double low = 0, high = 0, value = 0;
    if (!PyArg_ParseTuple(arguments, "O&sddd", to_pointer, &view, &name, &low, &high, &value))
        return NULL;
    const baton_view_result result = baton_view_slider(view, name, low, high, &value);
    return result == BATON_VIEW_OK ? PyFloat_FromDouble(value) : none_unless(result);
}

PyObject *input_integer_slider(PyObject *module, PyObject *arguments)
{
    (void)module;
    baton_view *view = NULL;
    const char *name = NULL;
    int64_t low = 0, high = 0, value = 0;
    if (!PyArg_ParseTuple(arguments, "O&sLLL", to_pointer, &view, &name, &low, &high, &value))
        return NULL;
    const baton_view_result result = baton_view_integer_slider(view, name, low, high, &value);
    return result == BATON_VIEW_OK ? PyLong_FromLongLong(value) : none_unless(result);
}

static PyObject *ask_whether(baton_view_result (*call)(baton_view *, const char *, bool *),
                             PyObject *arguments)
{
    baton_view *view = NULL;
    const char *name = NULL;
    int first = 0;
    if (!PyArg_ParseTuple(arguments, "O&sp", to_pointer, &view, &name, &first))
        return NULL;
    bool value = first;
    const baton_view_result result = call(view, name, &value);
    return result == BATON_VIEW_OK ? PyBool_FromLong(value) : none_unless(result);
}

PyObject *input_checkbox(PyObject *module, PyObject *arguments)
{
    (void)module;
    return ask_whether(baton_view_checkbox, arguments);
}

PyObject *input_button(PyObject *module, PyObject *arguments)
{
    (void)module;
    return ask_whether(baton_view_button, arguments);
}

PyObject *input_describe_pixel(baton_view_pixel pixel)
{
    return pixel.is_there ? Py_BuildValue("ii", pixel.x, pixel.y) : Py_NewRef(Py_None);
}

PyObject *input_next_event(PyObject *module, PyObject *address)
{
    (void)module;
    baton_view_event event;
    if (!baton_view_next_event(PyLong_AsVoidPtr(address), &event))
        return Py_NewRef(Py_None);
    return Py_BuildValue("isIddNi(dd)", (int)event.kind, event.name, event.modifiers, event.x,
                         event.y, input_describe_pixel(event.pixel), event.pixel.image,
                         event.wheel_x, event.wheel_y);
}
