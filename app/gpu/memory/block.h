// Memory on the host or a GPU that lasts for as long as anyone holds it. Any thread may use these,
// and none of them changes its current CUDA context.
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
    struct baton_context *context; // On the host, only if it is pinned.
    pid_t process;
    struct block *older; // One that it has outgrown, and holds.
};

// The caller holds it. On a GPU, what it has in it is undefined.
enum status block_create(int device, size_t bytes, struct block **out);

// Makes *block, which may be NULL, one of at least this size on this device, with undefined
// contents. Freeing a GPU's memory waits for that GPU, so there an old block goes only with the
// new.
enum status block_fit(struct block **block, int device, size_t bytes);

// The same on the host, pinned for copies from that GPU.
enum status block_fit_pinned(struct block **block, int gpu, size_t bytes);

struct block *block_hold(struct block *block);
// NULL is fine.
void block_drop(struct block **block);

// One of the two is on the host, and no stream may be using either. It waits for the copy.
enum status block_copy(const struct block *from, const struct block *to, size_t bytes);
