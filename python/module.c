// baton._view: <baton/view.h>, call for call. A view is passed as its address, and the package
// keeps that valid. baton/_view.pyi has the signatures.
#include "module.h"

#include <string.h>

PyObject *none_unless(baton_view_result result)
{
    if (result == BATON_VIEW_OK)
        return Py_NewRef(Py_None);
    return PyErr_Format(result == BATON_VIEW_INVALID_ARGUMENT ? PyExc_ValueError
                                                              : PyExc_RuntimeError,
                        "%s", baton_view_error_message());
}

// The to_ functions are for PyArg_ParseTuple's O&.

int to_pointer(PyObject *address, void *out)
{
    void *pointer = PyLong_AsVoidPtr(address);
    memcpy(out, &pointer, sizeof pointer);
    return pointer || !PyErr_Occurred();
}

static int to_file_name(PyObject *name, void *out)
{
    return name == Py_None || PyArg_Parse(name, "y", out);
}

static PyObject *open_view(PyObject *module, PyObject *arguments)
{
    (void)module;
    baton_view_params params = {0};
    baton_view *view = NULL;
    baton_view_result result;
    if (!PyArg_ParseTuple(arguments, "(ii)IzzzO&O&fzzf", &params.width, &params.height,
                          &params.flags, &params.title, &params.path, &params.device, to_file_name,
                          &params.timings, to_file_name, &params.trace, &params.fps, &params.serve,
                          &params.up, &params.fov))
        return NULL;
    WITHOUT_GIL(result, baton_view_open(&params, &view));
    return result == BATON_VIEW_OK ? PyLong_FromVoidPtr(view) : none_unless(result);
}

static PyObject *close_view(PyObject *module, PyObject *address)
{
    (void)module;
    baton_view *view = PyLong_AsVoidPtr(address);
    baton_view_result result;
    WITHOUT_GIL(result, baton_view_close(&view));
    return none_unless(result);
}

static PyObject *is_open(PyObject *module, PyObject *address)
{
    (void)module;
    return PyBool_FromLong(baton_view_is_open(PyLong_AsVoidPtr(address)));
}

static PyObject *url(PyObject *module, PyObject *address)
{
    (void)module;
    return Py_BuildValue("z", baton_view_url(PyLong_AsVoidPtr(address)));
}

static void drop_memory(PyObject *capsule)
{
    baton_view_drop_memory(PyCapsule_GetPointer(capsule, MEMORY_CAPSULE));
}

// Gives a capsule that holds the image's memory, and the image's address.
static PyObject *describe_image(const baton_view_image *image)
{
    if (!image->memory)
        return Py_NewRef(Py_None);
    PyObject *holder = PyCapsule_New(image->memory, MEMORY_CAPSULE, drop_memory);
    if (holder)
        baton_view_hold_memory(image->memory);
    return Py_BuildValue("NN", holder, PyLong_FromVoidPtr(image->pointer));
}

// This runs on the thread that called render, so an exception stays set until render returns.
static int call_function(const baton_view_frame *frame, void *function)
{
    const PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *result =
        PyObject_CallFunction(function, "NKdiiiN(NNNN)", PyLong_FromVoidPtr((void *)frame),
                              (unsigned long long)frame->number, frame->time, frame->width,
                              frame->height, frame->device, PyLong_FromVoidPtr(frame->stream),
                              describe_image(&frame->color), describe_image(&frame->depth),
                              describe_image(&frame->normal), describe_image(&frame->motion));
    const bool has_raised = !result;
    Py_XDECREF(result);
    PyGILState_Release(gil);
    return has_raised;
}

// The function is for one kind of memory, so the Tab key keeps to the paths with that kind.
static PyObject *render(PyObject *module, PyObject *arguments)
{
    (void)module;
    baton_view *view = NULL;
    baton_view_pass pass = {0};
    int is_on_host = 0;
    baton_view_result result;
    if (!PyArg_ParseTuple(arguments, "O&OIp", to_pointer, &view, &pass.user, &pass.pointers,
                          &is_on_host))
        return NULL;
    if (pass.user != Py_None)
        *(is_on_host ? &pass.run_on_host : &pass.run) = call_function;
    WITHOUT_GIL(result, baton_view_render(view, &pass));
    return PyErr_Occurred() ? NULL : none_unless(result);
}

static PyObject *join_stream(PyObject *module, PyObject *arguments)
{
    (void)module;
    const baton_view_frame *frame = NULL;
    struct CUstream_st *stream = NULL;
    baton_view_result result;
    if (!PyArg_ParseTuple(arguments, "O&O&", to_pointer, &frame, to_pointer, &stream))
        return NULL;
    WITHOUT_GIL(result, baton_view_join_stream(frame, stream));
    return none_unless(result);
}

static PyObject *join_all_streams(PyObject *module, PyObject *address)
{
    (void)module;
    const baton_view_frame *frame = PyLong_AsVoidPtr(address);
    baton_view_result result;
    WITHOUT_GIL(result, baton_view_join_all_streams(frame));
    return none_unless(result);
}

static PyObject *pace(PyObject *module, PyObject *address)
{
    (void)module;
    baton_view *view = PyLong_AsVoidPtr(address);
    baton_view_result result;
    WITHOUT_GIL(result, baton_view_pace(view));
    return none_unless(result);
}

static PyObject *seconds_to_turn(PyObject *module, PyObject *address)
{
    (void)module;
    return PyFloat_FromDouble(baton_view_seconds_to_turn(PyLong_AsVoidPtr(address)));
}

static PyObject *read_view(PyObject *module, PyObject *address)
{
    (void)module;
    baton_view *view = PyLong_AsVoidPtr(address);
    baton_view_pixels pixels;
    baton_view_result result;
    WITHOUT_GIL(result, baton_view_read(view, &pixels));
    if (result != BATON_VIEW_OK)
        return none_unless(result);
    return Py_BuildValue(
        "iiN", pixels.width, pixels.height,
        PyByteArray_FromStringAndSize((const char *)pixels.rgba,
                                      (Py_ssize_t)4 * pixels.width * pixels.height));
}

static PyObject *save(PyObject *module, PyObject *arguments)
{
    (void)module;
    baton_view *view = NULL;
    const char *name = NULL;
    baton_view_result result;
    if (!PyArg_ParseTuple(arguments, "O&y", to_pointer, &view, &name))
        return NULL;
    WITHOUT_GIL(result, baton_view_save(view, name));
    return none_unless(result);
}

static PyObject *rows_of(const double m[4][4])
{
    return Py_BuildValue("(dddd)(dddd)(dddd)(dddd)", m[0][0], m[0][1], m[0][2], m[0][3], m[1][0],
                         m[1][1], m[1][2], m[1][3], m[2][0], m[2][1], m[2][2], m[2][3], m[3][0],
                         m[3][1], m[3][2], m[3][3]);
}

static PyObject *get_state(PyObject *module, PyObject *address)
{
    (void)module;
    const baton_view_state state = baton_view_get_state(PyLong_AsVoidPtr(address));
    const baton_view_camera *camera = &state.camera;
    const baton_view_pose pose = baton_view_pose_of(&state);
    const double(*k)[3] = pose.intrinsics;
    return Py_BuildValue(
        "{sN ss s(ii) sK s(ddNNN) sN sN s(ddd(ddd)(ddd)NN((ddd)(ddd)(ddd))N)}", "pixel",
        input_describe_pixel(state.pixel), "path", state.path, "size", state.width, state.height,
        "arrays_drawn", (unsigned long long)state.arrays_drawn, "mouse", state.mouse_x,
        state.mouse_y, PyBool_FromLong(state.buttons[0]), PyBool_FromLong(state.buttons[1]),
        PyBool_FromLong(state.buttons[2]), "keys_down",
        PyBytes_FromStringAndSize((const char *)state.keys_down, sizeof state.keys_down),
        "key_presses",
        PyBytes_FromStringAndSize((const char *)state.key_presses, sizeof state.key_presses),
        "camera", camera->yaw, camera->pitch, camera->distance, camera->target[0],
        camera->target[1], camera->target[2], state.eye[0], state.eye[1], state.eye[2],
        rows_of(state.world_to_camera), rows_of(state.projection), k[0][0], k[0][1], k[0][2],
        k[1][0], k[1][1], k[1][2], k[2][0], k[2][1], k[2][2], rows_of(pose.camera_to_world));
}

static PyObject *set_camera(PyObject *module, PyObject *arguments)
{
    (void)module;
    baton_view *view = NULL;
    baton_view_camera camera = {0};
    baton_view_result result;
    if (!PyArg_ParseTuple(arguments, "O&|ddd(ddd)", to_pointer, &view, &camera.yaw, &camera.pitch,
                          &camera.distance, &camera.target[0], &camera.target[1],
                          &camera.target[2]))
        return NULL;
    const baton_view_camera *given = PyTuple_Size(arguments) > 1 ? &camera : NULL;
    WITHOUT_GIL(result, baton_view_set_camera(view, given));
    return none_unless(result);
}

static PyObject *look_at(PyObject *module, PyObject *arguments)
{
    (void)module;
    baton_view *view = NULL;
    double eye[3], target[3];
    baton_view_result result;
    if (!PyArg_ParseTuple(arguments, "O&(ddd)(ddd)", to_pointer, &view, &eye[0], &eye[1], &eye[2],
                          &target[0], &target[1], &target[2]))
        return NULL;
    WITHOUT_GIL(result, baton_view_look_at(view, eye, target));
    return none_unless(result);
}

static PyObject *await_framing(PyObject *module, PyObject *address)
{
    (void)module;
    baton_view *view = PyLong_AsVoidPtr(address);
    baton_view_result result;
    WITHOUT_GIL(result, baton_view_await_framing(view));
    return none_unless(result);
}

static PyObject *set_effects(PyObject *module, PyObject *arguments)
{
    (void)module;
    baton_view *view = NULL;
    baton_view_effects effects = {0};
    int is_automatic = 0;
    baton_view_result result;
    if (!PyArg_ParseTuple(arguments, "O&pffz", to_pointer, &view, &is_automatic, &effects.exposure,
                          &effects.bloom, &effects.tonemap))
        return NULL;
    effects.auto_exposure = is_automatic;
    WITHOUT_GIL(result, baton_view_set_effects(view, &effects));
    return none_unless(result);
}

PyMODINIT_FUNC PyInit__view(void); // NOLINT(bugprone-reserved-identifier): Python chooses the name.
PyMODINIT_FUNC PyInit__view(void)
{
    static PyMethodDef functions[] = {
        {"open", open_view, METH_VARARGS, NULL},
        {"close", close_view, METH_O, NULL},
        {"is_open", is_open, METH_O, NULL},
        {"url", url, METH_O, NULL},
        {"show", arrays_show, METH_VARARGS, NULL},
        {"geometry", arrays_geometry, METH_VARARGS, NULL},
        {"render", render, METH_VARARGS, NULL},
        {"join_stream", join_stream, METH_VARARGS, NULL},
        {"join_all_streams", join_all_streams, METH_O, NULL},
        {"pace", pace, METH_O, NULL},
        {"seconds_to_turn", seconds_to_turn, METH_O, NULL},
        {"read", read_view, METH_O, NULL},
        {"save", save, METH_VARARGS, NULL},
        {"get_state", get_state, METH_O, NULL},
        {"set_camera", set_camera, METH_VARARGS, NULL},
        {"look_at", look_at, METH_VARARGS, NULL},
        {"await_framing", await_framing, METH_O, NULL},
        {"remove", arrays_remove, METH_VARARGS, NULL},
        {"set_effects", set_effects, METH_VARARGS, NULL},
        {"set_text", input_set_text, METH_VARARGS, NULL},
        {"set_title", input_set_title, METH_VARARGS, NULL},
        {"set_drag", input_set_drag, METH_VARARGS, NULL},
        {"slider", input_slider, METH_VARARGS, NULL},
        {"integer_slider", input_integer_slider, METH_VARARGS, NULL},
        {"checkbox", input_checkbox, METH_VARARGS, NULL},
        {"button", input_button, METH_VARARGS, NULL},
        {"next_event", input_next_event, METH_O, NULL},
        {"describe", dlpack_describe, METH_O, NULL},
        {"lend", dlpack_lend, METH_VARARGS, NULL},
        {"take_notices", notices_take, METH_NOARGS, NULL},
        {"doctor", doctor_run, METH_VARARGS, NULL},
        {0},
    };
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, "baton._view", .m_methods = functions};
    baton_view_set_log(notices_keep);
    PyObject *created = PyModule_Create(&module);
    if (created && PyModule_AddStringConstant(created, "VERSION", BATON_VERSION) < 0)
        Py_CLEAR(created);
    return created;
}
