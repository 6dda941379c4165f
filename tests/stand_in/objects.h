// Whatever the driver hands out, so that a stale handle, a leak or a wrong teardown order is
// noticed.
#pragma once

#include "stand_in/stand_in.h"

// The first member of each kind's own struct.
struct object {
    const char *kind;
    uintptr_t handle;      // At first, a number that is never used again.
    struct object *parent; // It must outlive this one.
    struct object *next;
};

// A zeroed `struct kind`. `parent` may be NULL.
#define OBJECT_NEW(kind, parent) ((struct kind *)object_new(#kind, sizeof(struct kind), parent))
void *object_new(const char *kind, size_t bytes, void *parent);

// Takes a handle of any type. The first aborts if it is not alive, and the second gives NULL.
#define OBJECT(kind, handle) ((struct kind *)object_get(#kind, (uintptr_t)(handle), __func__))
#define OBJECT_IF_ANY(kind, handle) ((struct kind *)object_get(#kind, (uintptr_t)(handle), NULL))
void *object_get(const char *kind, uintptr_t handle, const char *needed_by);

// The first is the one after NULL.
#define OBJECT_AFTER(kind, object) ((struct kind *)object_after(#kind, object))
void *object_after(const char *kind, const void *object);

void object_free(void *object);

// As a pointer, which most of CUDA's handles are.
static inline void *handle_of(const void *object)
{
    return (union address){.word = ((const struct object *)object)->handle}.data;
}

// With $STAND_IN_FORGIVES_LEAKS, what could not be destroyed is left alone.
static inline bool minds_leaks(void)
{
    return !setting("FORGIVES_LEAKS");
}
