// Linked into a copy of the program (ld --wrap), to put two_milliseconds.cu in develop.cu's place
// and let it spin in odd frames. The even ones, in the same run, show each stage without it.
#include "modules.h"

#include "two_milliseconds.fatbin.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
struct fatbin __real_module_fatbin(enum plan_module module);
struct fatbin __wrap_module_fatbin(enum plan_module module);
struct fatbin __wrap_wide_handles_module(void);
union kernel_params __wrap_plan_arguments(const struct plan_launch *launch,
                                          const struct plan_handles *handles,
                                          struct effect_values values);

union kernel_params __wrap_plan_arguments(const struct plan_launch *launch,
                                          const struct plan_handles *handles,
                                          struct effect_values values)
{
    static int frame;
    (void)launch, (void)handles, (void)values;
    return (union kernel_params){.develop.split = frame++ % 2};
}

struct fatbin __wrap_module_fatbin(enum plan_module module)
{
    if (module != PLAN_MODULE_DEVELOP)
        return __real_module_fatbin(module);
    return (struct fatbin){two_milliseconds_fatbin, sizeof two_milliseconds_fatbin};
}

struct fatbin __wrap_wide_handles_module(void)
{
    return __wrap_module_fatbin(PLAN_MODULE_DEVELOP);
}
// NOLINTEND(bugprone-reserved-identifier)
