// What the files of the CUDA half share. Some of their functions leave out trailing arguments that
// they have no use for.
#pragma once

#include <cuda.h>

#include "stand_in/arrays.h"

// A GPU's primary context, or a green context on it.
struct context {
    struct object object;
    int gpu;
    int retain_count;
    struct stream *default_stream; // From its first use.
};

struct stream {
    struct object object; // Its parent is its context.
    struct agent agent;
    bool is_green;
    struct nodes *being_captured;
};

int gpu_of(CUdevice device);

// Aborts if this thread has none.
struct context *current_context(void);
// What memory belongs to, even if a green context is current.
struct context *current_primary_context(void);

struct stream *stream_new(struct context *context);
void stream_free(struct stream *stream);
struct stream *stream_of(CUstream handle);
void event_record(CUevent handle, struct stream *stream);

// With memory of its own, which is then its holder's to free.
struct array *array_new(void *parent, size_t width, size_t height, size_t pixel_bytes);
void array_free(struct array *array);
size_t pixel_bytes_of(const CUDA_ARRAY3D_DESCRIPTOR *layout);

struct range *range_new(void *parent, void *start, size_t bytes);

struct timeline *timeline_of(CUexternalSemaphore semaphore);

extern const struct entry context_entries[], stream_entries[], launch_entries[], memory_entries[],
    copy_entries[], import_entries[], vmm_entries[], gl_entries[];
