// `python -m baton doctor` is the program's own doctor, on the package's build of the engine.
#include "module.h"

#include "commands/commands.h"
#include "commands/console.h"
#include "os/child.h"
#include "os/system.h"

// Takes up to two options, and gives the exit status.
PyObject *doctor_run(PyObject *module, PyObject *arguments)
{
    (void)module;
    char *words[] = {"baton", "doctor", NULL, NULL};
    if (!PyArg_ParseTuple(arguments, "|ss", &words[2], &words[3]))
        return NULL;
    struct options options;
    os_prepare_terminal();
    notice_set_listener(console_print_notice);
    enum status status = options_parse(2 + (int)PyTuple_Size(arguments), words, &options);
    if (status == STATUS_OK) {
        child_take_over(&options);
        status = command_doctor(&options);
    }
    if (failure_is_pending())
        notice("%s", failure_take());
    return PyLong_FromLong(status);
}
