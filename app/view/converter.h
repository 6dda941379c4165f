// Runs the conversions of kernels/arrays.h wherever their memory is: on the host, or on any GPU.
#pragma once

#include "base/pass.h"
#include "reference/host_arrays.h"

#define MAX_GPUS 32

// Zeroed, it is ready. One thread at a time may use it.
struct converter {
    struct converter_gpu {
        struct baton_context *context;
        struct CUmod_st *module;
        struct CUstream_st *reader; // The default stream would wait for the caller's work.
        struct CUfunc_st *take_images, *sample_geometry, *take_geometry;
    } gpus[MAX_GPUS];
};

// Where work is done. On the host, it is done at once.
struct place {
    int device; // CUDA's, or ON_HOST.
    struct CUstream_st *stream;
    // The array is in managed memory that the host may not touch while any kernel runs on its GPU.
    bool shuns_kernels;
};

#if BATON_WITH_CUDA
// By default, a thread that so much as asks after an event spoils another thread's CUDA graph.
enum status ignore_other_threads_graphs(void);

// Sets all of the place but its stream. Memory that CUDA does not know counts as the host's.
enum status find_place(const void *address, struct place *out);

// Call this before a conversion at `place`. It refuses a stream that is being captured into a
// graph, where the work would not run.
enum status converter_prepare(struct converter *converter, struct place place);
enum status converter_clear(struct converter *converter, struct place place, void *address,
                            size_t bytes);
// To a GPU, from pinned memory.
enum status converter_upload(struct converter *converter, struct place place, void *to,
                             const void *from, size_t bytes);
enum status converter_take_images(struct converter *converter, struct place place,
                                  struct take_images_params params);
enum status converter_take_geometry(struct converter *converter, struct place place,
                                    struct take_geometry_params params);
// Waits for the copy. Any thread may call this, for a device where there has been a conversion.
enum status converter_read(const struct converter *converter, int device, void *to,
                           const void *from, size_t bytes);
void converter_close(struct converter *converter);
#else
#define ignore_other_threads_graphs() STATUS_OK
#define find_place(address, out) ((void)(address), (out)->device = ON_HOST, STATUS_OK)
#define converter_prepare(converter, place) ((void)(converter), STATUS_OK)
#define converter_clear(converter, place, address, bytes) \
    ((void)(converter), memset(address, 0, bytes), STATUS_OK)
#define converter_upload(converter, place, to, from, bytes) \
    ((void)(converter), (void)(place), FAIL_NO_TOOLKIT())
#define converter_take_images(converter, place, params) (reference_take_images(params), STATUS_OK)
#define converter_take_geometry(converter, place, params) \
    (reference_sample_geometry(params), reference_take_geometry(params), STATUS_OK)
#define converter_read(converter, device, to, from, bytes) (memcpy(to, from, bytes), STATUS_OK)
#define converter_close(converter) ((void)(converter))
#endif
