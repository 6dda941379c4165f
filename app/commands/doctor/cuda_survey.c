#include <string.h>

#include "base/uuid.h"
#include "commands/doctor/surveys.h"
#include "gpu/cuda/driver.h"
#include "measure/run_description.h"

// Every driver that libbaton accepts has these functions. cuda_load is not used, because it would
// also demand functions that only the paths need.
#define SURVEY_FUNCTIONS(X)       \
    X(cuInit, 2000)               \
    X(cuGetErrorName, 6000)       \
    X(cuDriverGetVersion, 2020)   \
    X(cuDeviceGetCount, 2000)     \
    X(cuDeviceGet, 2000)          \
    X(cuDeviceGetName, 2000)      \
    X(cuDeviceGetAttribute, 2000) \
    X(cuDeviceCanAccessPeer, 4000)

static struct {
#define X(name, version) PFN_##name##_v##version name;
    SURVEY_FUNCTIONS(X)
#undef X
} driver;

#define ASK(function, ...) cuda_check(#function, driver.function(__VA_ARGS__))

// By number, since the driver may be newer than the toolkit's headers.
#define ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED ((CUdevice_attribute)128)
#define ATTRIBUTE_MPS_ENABLED ((CUdevice_attribute)133)
#define ATTRIBUTE_VULKAN_CIG_SUPPORTED ((CUdevice_attribute)138)

static enum status load_functions(void)
{
#define X(name, version) TRY(cuda_load_function(#name, version, &driver.name));
    SURVEY_FUNCTIONS(X)
#undef X
    cuda.cuGetErrorName = driver.cuGetErrorName; // For cuda_check.
    return STATUS_OK;
}

// One device --------------------------------------------------------------------------------------

static json_t *as_flag(int value)
{
    return json_boolean(value);
}

static json_t *as_count(int value)
{
    return json_integer(value);
}

static json_t *as_compute_mode(int value)
{
    return json_text(value == CU_COMPUTEMODE_DEFAULT             ? "default"
                     : value == CU_COMPUTEMODE_PROHIBITED        ? "prohibited"
                     : value == CU_COMPUTEMODE_EXCLUSIVE_PROCESS ? "exclusive_process"
                                                                 : NULL);
}

static const struct {
    const char *key;
    CUdevice_attribute id;
    json_t *(*describe)(int value);
} attributes[] = {
    {"sm_count", CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, as_count},
    {"compute_mode", CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, as_compute_mode},
    {"tcc", CU_DEVICE_ATTRIBUTE_TCC_DRIVER, as_flag},
    {"mps", ATTRIBUTE_MPS_ENABLED, as_flag},
    {"timeline_semaphores", CU_DEVICE_ATTRIBUTE_TIMELINE_SEMAPHORE_INTEROP_SUPPORTED, as_flag},
    {"virtual_memory", CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, as_flag},
    {"memory_fd", CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED, as_flag},
    {"fabric_handles", ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED, as_flag},
    {"dma_buf", CU_DEVICE_ATTRIBUTE_DMA_BUF_SUPPORTED, as_flag},
    {"gpudirect_rdma", CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_SUPPORTED, as_flag},
    {"sync_domains", CU_DEVICE_ATTRIBUTE_MEM_SYNC_DOMAIN_COUNT, as_count},
    {"cuda_in_graphics", ATTRIBUTE_VULKAN_CIG_SUPPORTED, as_flag},
};

// A driver refuses an attribute that is newer than it is.
static bool read_attribute(CUdevice device, CUdevice_attribute id, int *out)
{
    return driver.cuDeviceGetAttribute(out, id, device) == CUDA_SUCCESS;
}

static json_t *compute_capability(CUdevice device)
{
    int major = 0;
    int minor = 0;
    return read_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major) &&
                   read_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor)
               ? json_sprintf("%d.%d", major, minor)
               : json_null();
}

static bool read_uuid(CUdevice device, int version, char out[UUID_TEXT_BYTES])
{
    baton_cuda_function function = NULL;
    CUuuid uuid;
    if (baton_cuda_load_function("cuDeviceGetUuid", version, &function) != BATON_OK ||
        ((PFN_cuDeviceGetUuid_v11040)function)(&uuid, device) != CUDA_SUCCESS)
        return false;
    uuid_format((const uint8_t *)uuid.bytes, out);
    return true;
}

// No attribute tells of MIG. But cuDeviceGetUuid names the instance from 11.4 on, and its older
// version, which has the same signature, still names the whole GPU.
static void describe_identity(json_t **out, CUdevice device)
{
    char own[UUID_TEXT_BYTES];
    char whole[UUID_TEXT_BYTES];
    const bool has_own = read_uuid(device, 11040, own);
    const bool has_both = has_own && read_uuid(device, 9020, whole);
    json_put(out, "uuid", json_text(has_own ? own : NULL));
    json_put(out, "mig", has_both ? json_boolean(strcmp(own, whole) != 0) : json_null());
}

static json_t *list_peers(CUdevice device, int count)
{
    json_t *out = json_array();
    for (int i = 0; i < count; i++) {
        CUdevice peer = 0;
        int can_access = 0;
        if (driver.cuDeviceGet(&peer, i) != CUDA_SUCCESS ||
            (peer != device &&
             driver.cuDeviceCanAccessPeer(&can_access, device, peer) != CUDA_SUCCESS)) {
            json_decref(out);
            return json_null();
        }
        if (can_access)
            json_push(&out, json_integer(i));
    }
    return out;
}

// Green contexts came with 12.4, and a way to ask for their granularity with 13.0.
static void describe_green_contexts(json_t **out, CUdevice device)
{
    unsigned least = 0;
    unsigned step = 0;
#if CUDA_VERSION >= 13000
    baton_cuda_function function = NULL;
    CUdevResource all = {0};
    if (baton_cuda_load_function("cuDeviceGetDevResource", 12040, &function) == BATON_OK &&
        ((PFN_cuDeviceGetDevResource_v12040)function)(device, &all, CU_DEV_RESOURCE_TYPE_SM) ==
            CUDA_SUCCESS) {
        least = all.sm.minSmPartitionSize; // An older driver leaves both at 0.
        step = all.sm.smCoscheduledAlignment;
    }
#else
    (void)device;
#endif
    json_put(out, "green_context_min_sms", json_count(least));
    json_put(out, "green_context_step_sms", json_count(step));
}

static enum status add_device(json_t **devices, int index, int count)
{
    CUdevice device = 0;
    char name[256] = "";
    TRY(ASK(cuDeviceGet, &device, index));
    TRY(ASK(cuDeviceGetName, name, sizeof name, device));
    const int numa_node = cuda_numa_node_of(device);

    json_t *out = json_object();
    json_put(&out, "name", json_text(name));
    json_put(&out, "index", json_integer(index));
    json_put(&out, "compute_capability", compute_capability(device));
    describe_identity(&out, device);
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        int value = 0;
        const bool is_known = read_attribute(device, attributes[i].id, &value);
        json_put(&out, attributes[i].key, is_known ? attributes[i].describe(value) : json_null());
    }
    int has_nt_handles = 0; // On Windows, the "memory_fd" key stands for NT handles.
    if (read_attribute(device, CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_HANDLE_SUPPORTED,
                       &has_nt_handles) &&
        has_nt_handles)
        json_put(&out, "memory_fd", json_true());
    json_put(&out, "numa_node", numa_node >= 0 ? json_integer(numa_node) : json_null());
    json_put(&out, "peers", list_peers(device, count));
    describe_green_contexts(&out, device);
    json_push(devices, out);
    return STATUS_OK;
}

// The driver --------------------------------------------------------------------------------------

static enum status start_driver(json_t **answer)
{
    const enum status loaded = load_functions();
    describe_cuda_library(answer);
    TRY(loaded);

    int version = 0;
    if (driver.cuDriverGetVersion(&version) == CUDA_SUCCESS && version > 0)
        json_put(answer, "version", describe_cuda_version(version));
    const CUresult result = driver.cuInit(0);
    const char *name = NULL;
    if (driver.cuGetErrorName(result, &name) == CUDA_SUCCESS)
        json_put(answer, "init_result", json_text(name));
    return cuda_check("cuInit", result);
}

enum status survey_cuda(json_t **answer)
{
    int count = 0;
    json_put(answer, "toolkit_version", describe_cuda_version(CUDA_VERSION));
    TRY(start_driver(answer));
    TRY(ASK(cuDeviceGetCount, &count));

    json_t *devices = json_array();
    enum status status = STATUS_OK;
    for (int i = 0; i < count && status == STATUS_OK; i++)
        status = add_device(&devices, i, count);
    json_put(answer, "devices", devices);
    return status;
}
