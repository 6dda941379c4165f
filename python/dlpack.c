// Reads and makes DLPack's capsules, of version 1 and from before it had versions.
#include "module.h"

#include <stdlib.h>

#define PLAIN_NAME "dltensor"
#define VERSIONED_NAME "dltensor_versioned"

enum {
    DEVICE_CPU = 1,
    DEVICE_CUDA = 2,
    CODE_FLOAT = 2,
};

// The layouts that DLPack fixes.
struct tensor {
    char *data;
    int32_t device_type, device_id;
    int32_t dimensions;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape, *strides;
    uint64_t byte_offset;
};

struct plain {
    struct tensor tensor;
    void *manager;
    void (*deleter)(struct plain *self);
};

struct versioned {
    uint32_t major, minor;
    void *manager;
    void (*deleter)(struct versioned *self);
    uint64_t flags;
    struct tensor tensor;
};

static PyObject *tuple_of(const int64_t *numbers, int count)
{
    PyObject *tuple = PyTuple_New(numbers ? count : 0);
    for (int i = 0; tuple && numbers && i < count; i++) {
        PyObject *number = PyLong_FromLongLong(numbers[i]);
        if (!number || PyTuple_SetItem(tuple, i, number) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

// The capsule is left unused, so its owner frees the tensor along with it.
PyObject *dlpack_describe(PyObject *module, PyObject *capsule)
{
    (void)module;
    const struct tensor *tensor = NULL;
    if (PyCapsule_IsValid(capsule, VERSIONED_NAME)) {
        const struct versioned *managed = PyCapsule_GetPointer(capsule, VERSIONED_NAME);
        tensor = managed->major == 1 ? &managed->tensor : NULL;
    } else if (PyCapsule_IsValid(capsule, PLAIN_NAME)) {
        tensor = PyCapsule_GetPointer(capsule, PLAIN_NAME);
    }
    if (!tensor)
        return PyErr_Format(PyExc_TypeError, "__dlpack__ gave %R, and not a capsule of DLPack 1",
                            capsule);
    return Py_BuildValue(
        "K(iii)NN", (unsigned long long)(uintptr_t)tensor->data + tensor->byte_offset, tensor->code,
        tensor->bits, tensor->lanes, tuple_of(tensor->shape, tensor->dimensions),
        tuple_of(tensor->strides, tensor->dimensions));
}

// A loan's deleters do not touch Python, so any thread may call them, even once Python has ended.
struct loan {
    struct plain plain;
    struct versioned versioned;
    int64_t shape[3], strides[3];
    struct baton_view_memory *memory;
};

static void end_loan(struct loan *loan)
{
    baton_view_drop_memory(loan->memory);
    free(loan);
}

static void end_plain(struct plain *self)
{
    end_loan(self->manager);
}

static void end_versioned(struct versioned *self)
{
    end_loan(self->manager);
}

// A consumer renames the capsule that it uses, and must then end the loan itself.
static void end_if_unused(PyObject *capsule)
{
    if (PyCapsule_IsValid(capsule, PLAIN_NAME))
        end_plain(PyCapsule_GetPointer(capsule, PLAIN_NAME));
    else if (PyCapsule_IsValid(capsule, VERSIONED_NAME))
        end_versioned(PyCapsule_GetPointer(capsule, VERSIONED_NAME));
}

PyObject *dlpack_lend(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *holder = NULL;
    PyObject *address = NULL;
    int64_t height = 0, width = 0, channels = 0;
    int bits = 0, device = 0, is_versioned = 0;
    if (!PyArg_ParseTuple(arguments, "OO(LLL)iip", &holder, &address, &height, &width, &channels,
                          &bits, &device, &is_versioned))
        return NULL;
    char *data = PyLong_AsVoidPtr(address);
    struct baton_view_memory *memory = data ? PyCapsule_GetPointer(holder, MEMORY_CAPSULE) : NULL;
    if (!memory)
        return NULL;
    struct loan *loan = malloc(sizeof *loan);
    if (!loan)
        return PyErr_NoMemory();

    // An image with one channel is a tensor of two dimensions.
    const struct tensor tensor = {
        .data = data,
        .device_type = device < 0 ? DEVICE_CPU : DEVICE_CUDA,
        .device_id = device < 0 ? 0 : device,
        .dimensions = channels > 1 ? 3 : 2,
        .code = CODE_FLOAT,
        .bits = (uint8_t)bits,
        .lanes = 1,
        .shape = loan->shape,
        .strides = loan->strides,
    };
    *loan = (struct loan){
        .plain = {tensor, loan, end_plain},
        .versioned = {1, 0, loan, end_versioned, 0, tensor},
        .shape = {height, width, channels},
        .strides = {width * channels, channels, 1},
        .memory = memory,
    };
    baton_view_hold_memory(memory);
    PyObject *capsule = is_versioned
                            ? PyCapsule_New(&loan->versioned, VERSIONED_NAME, end_if_unused)
                            : PyCapsule_New(&loan->plain, PLAIN_NAME, end_if_unused);
    if (!capsule)
        end_loan(loan);
    return capsule;
}
