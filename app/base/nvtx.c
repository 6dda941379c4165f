#include "base/nvtx.h"

#if BATON_WITH_NVTX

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

#else

void nvtx_begin(const char *name, uint64_t frame_number)
{
    (void)name, (void)frame_number;
}

void nvtx_end(void)
{
}

void nvtx_name_stream(struct CUstream_st *stream, const char *name)
{
    (void)stream, (void)name;
}

#endif
