#include "modules.h"

#include "bloom.fatbin.h"
#include "develop.fatbin.h"
#include "exposure.fatbin.h"
#include "yardsticks.fatbin.h"

struct fatbin module_fatbin(enum plan_module module)
{
    static const struct fatbin fatbins[PLAN_MODULE_COUNT] = {
        [PLAN_MODULE_EXPOSURE] = {exposure_fatbin, sizeof exposure_fatbin},
        [PLAN_MODULE_BLOOM] = {bloom_fatbin, sizeof bloom_fatbin},
        [PLAN_MODULE_DEVELOP] = {develop_fatbin, sizeof develop_fatbin},
        [PLAN_MODULE_YARDSTICKS] = {yardsticks_fatbin, sizeof yardsticks_fatbin},
    };
    return fatbins[module];
}
