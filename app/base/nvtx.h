// NVTX ranges, for Nsight Systems. They do nothing with no profiler attached, or in a build that
// had no NVTX headers.
#pragma once

#include <stdint.h>

void nvtx_begin(const char *name, uint64_t frame_number);
void nvtx_end(void);

struct CUstream_st;
void nvtx_name_stream(struct CUstream_st *stream, const char *name);
