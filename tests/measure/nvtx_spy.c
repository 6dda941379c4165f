// Takes a profiler's place, and prints each NVTX range on stderr.
#include <inttypes.h>
#include <stdio.h>

#include <nvtx3/nvToolsExt.h>

static int push(const nvtxEventAttributes_t *range)
{
    fprintf(stderr, "(%s %" PRIu64, range->message.ascii, range->payload.ullValue);
    return 0;
}

static int pop(void)
{
    fputc(')', stderr);
    return 0;
}

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table);

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table)
{
    const NvtxExportTableCallbacks *callbacks = get_table(NVTX_ETID_CALLBACKS);
    NvtxFunctionTable functions = NULL;
    unsigned count = 0;
    if (!callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &functions, &count))
        return 0;
    *functions[NVTX_CBID_CORE_RangePushEx] = (NvtxFunctionPointer)push;
    *functions[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)pop;
    return 1;
}
