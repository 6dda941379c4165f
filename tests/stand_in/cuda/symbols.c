// For a program that links libcuda, and does not ask for each function: those that the examples
// call.
#include "stand_in/gate.h"

uintptr_t cuGetProcAddress_v2(const char *name, any_function *out);

#define EXPORT(name, suffix)                                              \
    __attribute__((visibility("default"))) uintptr_t name##suffix(WORDS); \
    uintptr_t name##suffix(WORDS)                                         \
    {                                                                     \
        any_function function = 0;                                        \
        cuGetProcAddress_v2(#name, &function);                            \
        return ((uintptr_t (*)(WORDS))function)(THE_WORDS);               \
    }

EXPORT(cuGetErrorName, )
EXPORT(cuCtxSetCurrent, )
EXPORT(cuStreamCreate, )
EXPORT(cuStreamQuery, )
EXPORT(cuStreamSynchronize, )
EXPORT(cuStreamDestroy, _v2)
EXPORT(cuModuleLoadData, )
EXPORT(cuModuleGetFunction, )
EXPORT(cuModuleUnload, )
EXPORT(cuLaunchKernel, )
EXPORT(cuMemcpy2DAsync, _v2)
