// Linked into a copy of the program (ld --wrap), to put two_milliseconds.cu in develop.cu's place.
#include "modules.h"

#include "two_milliseconds.fatbin.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
struct fatbin __real_module_fatbin(enum plan_module module);
struct fatbin __wrap_module_fatbin(enum plan_module module);

struct fatbin __wrap_module_fatbin(enum plan_module module)
{
    if (module != PLAN_MODULE_DEVELOP)
        return __real_module_fatbin(module);
    return (struct fatbin){two_milliseconds_fatbin, sizeof two_milliseconds_fatbin};
}
// NOLINTEND(bugprone-reserved-identifier)
