#include "gpu/cuda/compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/utf8.h"
#include "gpu/cuda/description.h"
#include "gpu/cuda/driver.h"
#include "gpu/cuda/toolkit.h"
#include "modules.h"

#define OLDEST_CHIP 75

// Copied from nvrtc.h, so that the build does not need that header. A result of 0 is success.
typedef struct nvrtc_program *nvrtc_program;
#define NVRTC_ERROR_OUT_OF_MEMORY 1
#define NVRTC_ERROR_INVALID_OPTION 5

static struct {
    int (*CreateProgram)(nvrtc_program *out, const char *source, const char *name, int header_count,
                         const char *const *headers, const char *const *header_names);
    int (*CompileProgram)(nvrtc_program program, int option_count, const char *const *options);
    int (*GetProgramLogSize)(nvrtc_program program, size_t *out);
    int (*GetProgramLog)(nvrtc_program program, char *out);
    int (*GetPTXSize)(nvrtc_program program, size_t *out);
    int (*GetPTX)(nvrtc_program program, char *out);
    int (*GetCUBINSize)(nvrtc_program program, size_t *out);
    int (*GetCUBIN)(nvrtc_program program, char *out);
    int (*DestroyProgram)(nvrtc_program *program);
    const char *(*GetErrorString)(int result);
} nvrtc;

// Compute capabilities, such as 90.
static int chips[MAX_KINDS_OF_GPU];
static int chip_count;

#define NVRTC(function, ...) check("nvrtc" #function, nvrtc.function(__VA_ARGS__))

static enum status check(const char *call, int result)
{
    return result == 0 ? STATUS_OK
                       : FAIL(STATUS_FAILED, "%s failed: %s", call, nvrtc.GetErrorString(result));
}

static void add_chip(int chip)
{
    for (int i = 0; i < chip_count; i++) {
        if (chips[i] == chip)
            return;
    }
    if (chip >= OLDEST_CHIP && chip_count < MAX_KINDS_OF_GPU)
        chips[chip_count++] = chip;
}

static enum status find_chips(void)
{
    int device_count = 0;
    if (cuda_has_device()) {
        TRY(cuda_load());
        TRY(CU(cuDeviceGetCount, &device_count));
    }
    for (CUdevice device = 0; device < device_count; device++) {
        int major = 0;
        int minor = 0;
        TRY(CU(cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
        TRY(CU(cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device));
        add_chip(10 * major + minor);
    }
    if (chip_count == 0)
        add_chip(OLDEST_CHIP);
    return STATUS_OK;
}

enum status compiler_open(void)
{
    const struct toolkit_symbol symbols[] = {
        {"nvrtcCreateProgram", &nvrtc.CreateProgram},
        {"nvrtcCompileProgram", &nvrtc.CompileProgram},
        {"nvrtcGetProgramLogSize", &nvrtc.GetProgramLogSize},
        {"nvrtcGetProgramLog", &nvrtc.GetProgramLog},
        {"nvrtcGetPTXSize", &nvrtc.GetPTXSize},
        {"nvrtcGetPTX", &nvrtc.GetPTX},
        {"nvrtcGetCUBINSize", &nvrtc.GetCUBINSize},
        {"nvrtcGetCUBIN", &nvrtc.GetCUBIN},
        {"nvrtcDestroyProgram", &nvrtc.DestroyProgram},
        {"nvrtcGetErrorString", &nvrtc.GetErrorString},
    };
    TRY(toolkit_open(
        &(struct toolkit_library){"nvrtc", "nvrtc-builtins", symbols, COUNT_OF(symbols)}));
    return find_chips();
}

// The log has the lines round each error too, which suit a terminal but not a message.
static enum status fail_with_first_error(const char *file, const char *log)
{
    if (strstr(log, "Unresolved extern function '_Z5shade"))
        return FAIL(
            STATUS_BAD_INPUT,
            "%s must define __device__ float3 shade(float2 position, Image input, float time)",
            file);
    const char *line = strstr(log, "error: ");
    if (!line)
        return FAIL(STATUS_BAD_INPUT, "%s does not compile: %.*s", file, (int)strcspn(log, "\n"),
                    log);
    while (line > log && line[-1] != '\n')
        line--;
    return FAIL(STATUS_BAD_INPUT, "%.*s", (int)strcspn(line, "\n"), line);
}

struct prelude {
    char *text;
    bool has_given_way; // The prelude dropped a name that the file declares, so compile again.
};

static enum status report(nvrtc_program program, const char *file, bool has_failed,
                          struct prelude *prelude)
{
    size_t bytes = 0;
    TRY(NVRTC(GetProgramLogSize, program, &bytes));
    char *log = calloc(bytes + 1, 1);
    enum status status = log ? NVRTC(GetProgramLog, program, log) : FAIL_NO_MEMORY();
    prelude->has_given_way =
        status == STATUS_OK && has_failed && user_prelude_give_way(prelude->text, log);
    if (prelude->has_given_way) {
        status = STATUS_BAD_INPUT;
    } else if (status == STATUS_OK) {
        notice_verbatim(log);
        status = has_failed ? fail_with_first_error(file, log) : STATUS_OK;
    }
    free(log);
    return status;
}

// See BATON_READS, in user.cuh.
static enum status find_inputs(nvrtc_program program, struct compiled_kernel *out)
{
    size_t bytes = 0;
    TRY(NVRTC(GetPTXSize, program, &bytes));
    char *ptx = calloc(bytes + 1, 1);
    const enum status status = ptx ? NVRTC(GetPTX, program, ptx) : FAIL_NO_MEMORY();
    if (status == STATUS_OK) {
        out->aux_images |= strstr(ptx, "baton reads depth") ? 1u << PLAN_DEPTH : 0;
        out->aux_images |= strstr(ptx, "baton reads normal") ? 1u << PLAN_NORMAL : 0;
        out->aux_images |= strstr(ptx, "baton reads motion") ? 1u << PLAN_MOTION : 0;
        out->reads_previous |= strstr(ptx, "baton reads previous") != NULL;
    }
    free(ptx);
    return status;
}

static enum status build(nvrtc_program program, const char *file, int chip, struct prelude *prelude,
                         struct fatbin *out)
{
    char target[32];
    const struct file_name headers = toolkit_headers();
    snprintf(target, sizeof target, "-arch=sm_%d", chip);
    // A function with no __device__ is taken as one, and an int may go into a float2's braces.
    const char *const options[] = {
        target, "-std=c++17", "-default-device", "-diag-suppress=2361", "-include=user.cuh",
        "-I",   headers.text};
    const int result = nvrtc.CompileProgram(program, COUNT_OF(options), options);
    if (result == NVRTC_ERROR_INVALID_OPTION)
        return FAIL(STATUS_UNAVAILABLE,
                    "this NVRTC is too old for sm_%d: install a later CUDA toolkit", chip);
    if (result == NVRTC_ERROR_OUT_OF_MEMORY) // That is no fault of the file's.
        return check("nvrtcCompileProgram", result);
    TRY(report(program, file, result != 0, prelude));

    TRY(NVRTC(GetCUBINSize, program, &out->bytes));
    char *code = malloc(out->bytes);
    out->code = code;
    return code ? NVRTC(GetCUBIN, program, code) : FAIL_NO_MEMORY();
}

static enum status compile_for(int index, const char *file, const char *source,
                               struct prelude *prelude, struct compiled_kernel *out)
{
    nvrtc_program program = NULL;
    prelude->has_given_way = false;
    TRY(NVRTC(CreateProgram, &program, source, file, 1, (const char *[]){prelude->text},
              (const char *[]){"user.cuh"}));
    enum status status = build(program, file, chips[index], prelude, &out->builds[index]);
    if (status == STATUS_OK)
        status = find_inputs(program, out);
    return first_failure(status, NVRTC(DestroyProgram, &program));
}

enum status compiler_compile(const char *file, const char *source, struct compiled_kernel *out)
{
    if (starts_with(source, UTF8_MARK)) // NVRTC does not skip a byte order mark.
        source += strlen(UTF8_MARK);
    *out = (struct compiled_kernel){.build_count = chip_count};
    struct prelude prelude = {.text = user_prelude()};
    enum status status = prelude.text ? STATUS_OK : FAIL_NO_MEMORY();
    for (int i = 0; i < chip_count && status == STATUS_OK; i++) {
        do
            status = compile_for(i, file, source, &prelude, out);
        while (prelude.has_given_way && !failure_is_pending());
    }
    free(prelude.text);
    if (status != STATUS_OK)
        compiled_kernel_free(out);
    return status;
}

void compiled_kernel_free(struct compiled_kernel *kernel)
{
    for (int i = 0; i < kernel->build_count; i++)
        free((void *)kernel->builds[i].code);
    *kernel = (struct compiled_kernel){0};
}
