#include "gpu/memory/block.h"

#include <stdlib.h>
#include <unistd.h>

#if BATON_WITH_CUDA
#include "gpu/cuda/interop.h"

static enum status allocate_with_cuda(struct block *block, int gpu)
{
    TRY(interop_open((baton_context_params){.cuda_device = gpu}, &block->context));
    TRY(cuda_load());
    if (block->device != ON_HOST)
        return IN_CONTEXT(block->context,
                          CU(cuMemAlloc, (CUdeviceptr *)&block->address, block->bytes));
    return IN_CONTEXT(block->context,
                      CU(cuMemHostAlloc, &block->address, block->bytes, CU_MEMHOSTALLOC_PORTABLE));
}

// A forked process has the address, but not the memory.
static void free_with_cuda(struct block *block)
{
    if (block->process != getpid())
        return;
    if (block->address)
        (void)IN_CONTEXT(block->context, block->device == ON_HOST
                                             ? CU(cuMemFreeHost, block->address)
                                             : CU(cuMemFree, (CUdeviceptr)block->address));
    baton_context_destroy(&block->context);
}

// The thread's own stream would wait for the default one, and so for the caller's work.
static enum status copy_on_new_stream(const struct block *from, const struct block *to,
                                      size_t bytes)
{
    CUstream stream = NULL;
    TRY(CU(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING));
    const enum status queued =
        from->device == ON_HOST
            ? CU(cuMemcpyHtoDAsync, (CUdeviceptr)to->address, from->address, bytes, stream)
            : CU(cuMemcpyDtoHAsync, to->address, (CUdeviceptr)from->address, bytes, stream);
    const enum status status = first_failure(queued, CU(cuStreamSynchronize, stream));
    cuda_destroy_stream(stream);
    return status;
}

enum status block_copy(const struct block *from, const struct block *to, size_t bytes)
{
    return IN_CONTEXT(from->device != ON_HOST ? from->context : to->context,
                      copy_on_new_stream(from, to, bytes));
}
#else
#define allocate_with_cuda(block, gpu) FAIL_NO_TOOLKIT()
#define free_with_cuda(block) ((void)(block))

enum status block_copy(const struct block *from, const struct block *to, size_t bytes)
{
    (void)from, (void)to, (void)bytes;
    return FAIL_NO_TOOLKIT();
}
#endif

static enum status allocate_on_host(struct block *block)
{
    block->address = calloc(block->bytes, 1);
    return block->address ? STATUS_OK : FAIL_NO_MEMORY();
}

// `gpu` is the GPU whose context the block needs, or ON_HOST for none.
static enum status create(int device, int gpu, size_t bytes, struct block **out)
{
    struct block *block = malloc(sizeof *block);
    if (!block)
        return FAIL_NO_MEMORY();
    *block = (struct block){.bytes = bytes, .device = device, .holders = 1, .process = getpid()};
    const enum status status =
        gpu == ON_HOST ? allocate_on_host(block) : allocate_with_cuda(block, gpu);
    if (status == STATUS_OK)
        *out = block;
    else
        block_drop(&block);
    return status;
}

enum status block_create(int device, size_t bytes, struct block **out)
{
    return create(device, device, bytes, out);
}

// By doubling, the outgrown blocks together stay smaller than the one in use.
static enum status fit(struct block **block, int device, int gpu, size_t bytes)
{
    struct block *old = *block;
    const bool is_there = old && old->device == device && (old->context || gpu == ON_HOST);
    if (is_there && old->bytes >= bytes)
        return STATUS_OK;
    TRY(create(device, gpu, is_there && 2 * old->bytes > bytes ? 2 * old->bytes : bytes, block));
    if (is_there && gpu != ON_HOST)
        (*block)->older = old;
    else
        block_drop(&old);
    return STATUS_OK;
}

enum status block_fit(struct block **block, int device, size_t bytes)
{
    return fit(block, device, device, bytes);
}

enum status block_fit_pinned(struct block **block, int gpu, size_t bytes)
{
    return fit(block, ON_HOST, gpu, bytes);
}

struct block *block_hold(struct block *block)
{
    atomic_fetch_add(&block->holders, 1);
    return block;
}

void block_drop(struct block **block)
{
    for (struct block *last = *block, *older; last && atomic_fetch_sub(&last->holders, 1) == 1;
         last = older) {
        older = last->older;
        if (last->context)
            free_with_cuda(last);
        else
            free(last->address);
        free(last);
    }
    *block = NULL;
}
