#include "stand_in/objects.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct object *objects;
static uintptr_t latest_handle;

static _Noreturn void misuse_of(const char *function, const char *kind, const char *fault)
{
    char rule[128];
    snprintf(rule, sizeof rule, "the %s %s", kind, fault);
    misuse(function, rule);
}

__attribute__((destructor)) static void check_for_leaks(void)
{
    if (objects && minds_leaks())
        misuse_of("exit", objects->kind, "was never destroyed");
}

void *object_new(const char *kind, size_t bytes, void *parent)
{
    struct object *object = calloc(1, bytes);
    DEMAND(object, "the host has run out of memory");
    *object = (struct object){kind, ++latest_handle, parent, objects};
    return objects = object;
}

void *object_after(const char *kind, const void *object)
{
    struct object *next = object ? ((const struct object *)object)->next : objects;
    while (next && strcmp(next->kind, kind) != 0)
        next = next->next;
    return next;
}

void *object_get(const char *kind, uintptr_t handle, const char *needed_by)
{
    struct object *object = objects;
    while (object && (object->handle != handle || strcmp(object->kind, kind) != 0))
        object = object->next;
    if (!object && needed_by)
        misuse_of(needed_by, kind, "does not exist");
    return object;
}

void object_free(void *object)
{
    for (struct object **link = &objects; *link;) {
        struct object *each = *link;
        if (each->parent == object && minds_leaks())
            misuse_of(((struct object *)object)->kind, each->kind, "on it must be destroyed first");
        if (each == object)
            *link = each->next;
        else
            link = &each->next;
    }
    free(object);
}
