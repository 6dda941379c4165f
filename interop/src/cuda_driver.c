#include "cuda_driver.h"

#include <stdlib.h>
#include <string.h>

#include "context.h"
#include "error.h"
#include "platform.h"

baton_result baton_cuda_check(const baton_context *context, const char *call, CUresult result)
{
    if (result == CUDA_SUCCESS)
        return BATON_OK;

    const baton_log_clause log = baton_cuda_take_log_clause();
    const char *name = NULL;
    const char *meaning = NULL;
    if (context->cu.cuGetErrorName(result, &name) == CUDA_SUCCESS &&
        context->cu.cuGetErrorString(result, &meaning) == CUDA_SUCCESS)
        baton_report_error(context, "%s failed: %s (%s)%s", call, name, meaning, log.text);
    else
        baton_report_error(context, "%s failed: CUDA error %d%s", call, (int)result, log.text);
    return result == CUDA_ERROR_OUT_OF_MEMORY ? BATON_ERROR_OUT_OF_MEMORY : BATON_ERROR_CUDA;
}

// `out` points to a function pointer, which is NULL if the driver has no such function.
static bool find(PFN_cuGetProcAddress_v12000 get_address, const char *name, int version, void *out)
{
    void *address = NULL; // An unknown name is a success with no address.
    if (get_address(name, &address, version, CU_GET_PROC_ADDRESS_LEGACY_STREAM, NULL) !=
        CUDA_SUCCESS)
        address = NULL;
    memcpy(out, &address, sizeof address); // ISO C has no cast from a data pointer.
    return address != NULL;
}

static baton_result look_up(const baton_context *context, PFN_cuGetProcAddress_v12000 get_address,
                            const char *name, int version, void *out)
{
    if (!find(get_address, name, version, out))
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "the NVIDIA driver has no %s of CUDA %d.%d", name, version / 1000,
                          version % 1000 / 10);
    return BATON_OK;
}

static baton_result fail_with_no_device(const baton_context *context, const char *name)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (visible)
        return BATON_FAIL(context, BATON_ERROR_NO_DEVICE,
                          "CUDA does not see %s (CUDA_VISIBLE_DEVICES is \"%s\")", name, visible);
    return BATON_FAIL(context, BATON_ERROR_NO_DEVICE, "CUDA does not see %s", name);
}

baton_result baton_cuda_driver_load(baton_context *context)
{
    PFN_cuGetProcAddress_v12000 get_address = NULL;
    BATON_TRY(baton_platform_open_cuda(context, &get_address));

    baton_cuda_driver *cu = &context->cu;
#define X(name, version) BATON_TRY(look_up(context, get_address, #name, version, &cu->name));
    BATON_CUDA_FUNCTIONS(X)
#undef X
    find(get_address, "cuGLGetDevices", 6050, &cu->cuGLGetDevices);
    find(get_address, "cuGraphicsGLRegisterImage", 3000, &cu->cuGraphicsGLRegisterImage);
    find(get_address, "cuGraphicsGLRegisterBuffer", 3000, &cu->cuGraphicsGLRegisterBuffer);

    const CUresult started = context->cu.cuInit(0);
    if (started == CUDA_ERROR_NO_DEVICE)
        return fail_with_no_device(context, "any GPU");
    return baton_cuda_check(context, "cuInit", started) == BATON_OK ? BATON_OK
                                                                    : BATON_ERROR_NO_DRIVER;
}

baton_result baton_cuda_match_uuid(const baton_context *context, const uint8_t uuid[VK_UUID_SIZE],
                                   const char *name, CUdevice *out)
{
    int count = 0;
    BATON_TRY(BATON_CU(context, cuDeviceGetCount, &count));
    for (int i = 0; i < count; i++) {
        CUdevice device = 0;
        CUuuid candidate;
        BATON_TRY(BATON_CU(context, cuDeviceGet, &device, i));
        BATON_TRY(BATON_CU(context, cuDeviceGetUuid, &candidate, device));
        if (memcmp(candidate.bytes, uuid, VK_UUID_SIZE) == 0) {
            *out = device;
            return BATON_OK;
        }
    }
    return fail_with_no_device(context, name);
}

baton_result baton_cuda_find_device(const uint8_t uuid[VK_UUID_SIZE], CUdevice *out)
{
    if (!uuid || !out)
        return BATON_FAIL(NULL, BATON_ERROR_INVALID_ARGUMENT, "uuid and out must not be NULL");
    baton_context driver_only = {0};
    BATON_TRY(baton_cuda_driver_load(&driver_only));
    return baton_cuda_match_uuid(&driver_only, uuid, "a GPU with that UUID", out);
}

baton_result baton_cuda_load_function(const char *name, int version, baton_cuda_function *out)
{
    BATON_BEGIN(NULL, out, name);
    PFN_cuGetProcAddress_v12000 get_address = NULL;
    BATON_TRY(baton_platform_open_cuda(NULL, &get_address));
    return look_up(NULL, get_address, name, version, out);
}
