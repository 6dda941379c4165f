#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for dlinfo and memmem.
#include "gpu/window/glfw_owner.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

#include "gpu/window/glfw.h"

static bool has_started(void)
{
    const GLFWerrorfun callback = glfwSetErrorCallback(NULL);
    const bool answers = glfwGetTimerFrequency() > 0;
    glfwGetError(NULL);
    glfwSetErrorCallback(callback);
    return answers;
}

// A program may start GLFW only after its view has opened, when it would be too late to refuse.
static bool executable_names_it(void)
{
    struct link_map *executable = NULL;
    if (dlinfo(dlopen(NULL, RTLD_LAZY), RTLD_DI_LINKMAP, &executable) != 0 ||
        executable->l_ld == _DYNAMIC) // Baton is linked into the executable.
        return false;
    const void *names = NULL;
    size_t bytes = 0;
    for (const ElfW(Dyn) *entry = executable->l_ld; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_STRTAB)
            memcpy((void *)&names, &entry->d_un.d_ptr, sizeof names);
        else if (entry->d_tag == DT_STRSZ)
            bytes = entry->d_un.d_val;
    }
    return names && memmem(names, bytes, "glfwInit", sizeof "glfwInit");
}

bool glfw_is_the_programs(void)
{
    return has_started() || executable_names_it();
}
