#include "modules.h"

#include "bloom.fatbin.h"
#include "develop.fatbin.h"
#include "exposure.fatbin.h"

const void *module_fatbin(enum plan_module module)
{
    static const void *const fatbins[PLAN_MODULE_COUNT] = {
        [PLAN_MODULE_EXPOSURE] = exposure_fatbin,
        [PLAN_MODULE_BLOOM] = bloom_fatbin,
        [PLAN_MODULE_DEVELOP] = develop_fatbin,
    };
    return fatbins[module];
}
