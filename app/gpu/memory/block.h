// Memory on the host or a GPU that lasts for as long as anyone holds it. Any thread may call these
// functions, and none of them changes the thread's current CUDA context.
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <sys/types.h>

#include "base/pass.h"

struct block {
    void *address;
    size_t bytes;
    int device; // CUDA's, or ON_HOST.

    atomic_int holders;
    struct baton_context *context; // A block on the host has one only if it is pinned.
    pid_t process;
    struct block *older; // The outgrown block that this one replaced, and holds.
};

// The caller holds the new block. On a GPU, its contents are undefined.
enum status block_create(int device, size_t bytes, struct block **out);

// Makes *block, which may be NULL, a block of at least this size on this device, with undefined
// contents. Freeing a GPU's memory waits for that GPU, so there an outgrown block is kept until its
// replacement is freed.
enum status block_fit(struct block **block, int device, size_t bytes);

// Like block_fit, for host memory that is pinned for copies from `gpu`.
enum status block_fit_pinned(struct block **block, int gpu, size_t bytes);

struct block *block_hold(struct block *block);
// NULL is fine.
void block_drop(struct block **block);

// One of the two blocks is on the host, and no stream may be using either. Waits for the copy.
enum status block_copy(const struct block *from, const struct block *to, size_t bytes);
