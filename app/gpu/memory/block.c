#include "gpu/memory/block.h"

#include <stdlib.h>
#include <unistd.h>

#if BATON_WITH_CUDA
#include "gpu/cuda/interop.h"

static enum status allocate_on_gpu(struct block *block)
{
    TRY(interop_open((baton_context_params){.cuda_device = block->device}, &block->context));
    TRY(cuda_load());
    return IN_CONTEXT(block->context, CU(cuMemAlloc, (CUdeviceptr *)&block->address, block->bytes));
}

// A forked process has the address, but not the memory.
static void free_on_gpu(struct block *block)
{
    if (block->process != getpid())
        return;
    if (block->address)
        (void)IN_CONTEXT(block->context, CU(cuMemFree, (CUdeviceptr)block->address));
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
    return IN_CONTEXT(from->context ? from->context : to->context,
                      copy_on_new_stream(from, to, bytes));
}
#else
#define allocate_on_gpu(block) FAIL_NO_TOOLKIT()
#define free_on_gpu(block) ((void)(block))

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

enum status block_create(int device, size_t bytes, struct block **out)
{
    struct block *block = malloc(sizeof *block);
    if (!block)
        return FAIL_NO_MEMORY();
    *block = (struct block){.bytes = bytes, .device = device, .holders = 1, .process = getpid()};
    const enum status status = device == ON_HOST ? allocate_on_host(block) : allocate_on_gpu(block);
    if (status == STATUS_OK)
        *out = block;
    else
        block_drop(&block);
    return status;
}

// By doubling, the outgrown blocks together stay smaller than the one in use.
enum status block_fit(struct block **block, int device, size_t bytes)
{
    struct block *old = *block;
    const bool is_there = old && old->device == device;
    if (is_there && old->bytes >= bytes)
        return STATUS_OK;
    TRY(block_create(device, is_there && 2 * old->bytes > bytes ? 2 * old->bytes : bytes, block));
    if (is_there && device != ON_HOST)
        (*block)->older = old;
    else
        block_drop(&old);
    return STATUS_OK;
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
        if (last->device == ON_HOST)
            free(last->address);
        else
            free_on_gpu(last);
        free(last);
    }
    *block = NULL;
}
