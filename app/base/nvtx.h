// NVTX ranges, for Nsight Systems. They do nothing with no profiler attached, or in a build that
// had no NVTX headers.
#pragma once

#include <stdint.h>

#if BATON_WITH_NVTX
void nvtx_begin(const char *name, uint64_t frame_number);
void nvtx_end(void);

struct CUstream_st;
void nvtx_name_stream(struct CUstream_st *stream, const char *name);
#else
#define nvtx_begin(name, frame_number) ((void)(name), (void)(frame_number))
#define nvtx_end() ((void)0)
#define nvtx_name_stream(stream, name) ((void)0)
#endif
