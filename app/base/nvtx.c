#include "base/nvtx.h"

#include <nvtx3/nvToolsExtCuda.h>

void nvtx_begin(const char *name, uint64_t frame_number)
{
    nvtxRangePushEx(&(nvtxEventAttributes_t){
        .version = NVTX_VERSION,
        .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE,
        .payloadType = NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
        .payload.ullValue = frame_number,
        .messageType = NVTX_MESSAGE_TYPE_ASCII,
        .message.ascii = name,
    });
}

void nvtx_end(void)
{
    nvtxRangePop();
}

void nvtx_name_stream(struct CUstream_st *stream, const char *name)
{
    nvtxNameCuStreamA(stream, name);
}
