#include "commands/doctor/surveys.h"

#include "os/windows/win32.h"

#include <cfgmgr32.h>
#include <wchar.h>

#define DISPLAY_ADAPTERS L"{4d36e968-e325-11ce-bfc1-08002be10318}"

// A GPU with no driver may not count as a display adapter yet, so finding none proves nothing.
static json_t *count_nvidia_gpus(void)
{
    wchar_t ids[64 * MAX_DEVICE_ID_LEN] = L"";
    int count = 0;
    if (CM_Get_Device_ID_ListW(DISPLAY_ADAPTERS, ids, COUNT_OF(ids),
                               CM_GETIDLIST_FILTER_CLASS | CM_GETIDLIST_FILTER_PRESENT) !=
        CR_SUCCESS)
        return json_null();
    for (const wchar_t *id = ids; *id; id += wcslen(id) + 1)
        count += wcsstr(id, L"PCI\\VEN_10DE") == id;
    return json_count(count);
}

json_t *describe_machine(const char *root)
{
    (void)root;
    json_t *out =
        UNKNOWN_FACTS("nvidia_pci_gpus", "kernel_module_version", "device_files", "container");
    json_put(&out, "nvidia_pci_gpus", count_nvidia_gpus());
    json_put(&out, "device_files", UNKNOWN_FACTS("control", "uvm", "gpu"));
    json_put(&out, "wsl", json_false());
    json_put(&out, "windows", json_true());
    return out;
}

void describe_cuda_library(json_t **answer)
{
    char name[PATH_BYTES];
    HMODULE driver = GetModuleHandleW(L"nvcuda.dll");
    if (driver && GetModuleFileNameA(driver, name, sizeof name))
        json_put(answer, "library", json_text(name));
}
