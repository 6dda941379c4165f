#include "turn.h"

#include <inttypes.h>

#include "error.h"
#include "shared.h"
#include "shared_semaphore.h"

static const char *api_name(baton_owner api)
{
    return api == BATON_OWNER_VULKAN ? "Vulkan" : "CUDA";
}

static baton_owner other_than(baton_owner api)
{
    return api == BATON_OWNER_VULKAN ? BATON_OWNER_CUDA : BATON_OWNER_VULKAN;
}

static bool has_side(const baton_semaphore *semaphore, baton_owner api)
{
    return api == BATON_OWNER_VULKAN ? semaphore->vulkan != VK_NULL_HANDLE
                                     : semaphore->import != NULL;
}

// Whether that API's last release on a binary semaphore has yet to be acquired.
static bool is_pending(const baton_semaphore *semaphore, baton_owner releaser)
{
    return semaphore->released[releaser] > semaphore->acquired[other_than(releaser)];
}

static uint64_t last_release(const baton_semaphore *semaphore)
{
    const uint64_t by_vulkan = semaphore->released[BATON_OWNER_VULKAN];
    const uint64_t by_cuda = semaphore->released[BATON_OWNER_CUDA];
    return by_vulkan > by_cuda ? by_vulkan : by_cuda;
}

static void raise_to(_Atomic uint64_t *highest, uint64_t value)
{
    uint64_t seen = *highest;
    while (seen < value && !atomic_compare_exchange_weak(highest, &seen, value))
        continue;
}

baton_result baton_turn_check_resource(const baton_context *context,
                                       const baton_resource *resources, uint32_t index)
{
    const baton_resource *resource = &resources[index];
    BATON_TRY(
        BATON_CHECK_KNOWN(context, resource, resource->flags & ~(uint32_t)BATON_RESOURCE_DISCARD));
    const baton_shared *shared = baton_shared_of(resource);
    if (!shared || (resource->image && resource->buffer) || shared->context != context)
        return BATON_FAIL(
            context, BATON_ERROR_INVALID_ARGUMENT,
            "resource %u needs either an image or a buffer, from the same context as the rest",
            index);
    for (uint32_t earlier = 0; earlier < index; earlier++) {
        if (baton_shared_of(&resources[earlier]) == shared)
            return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                              "resources %u and %u are the same", earlier, index);
    }
    return BATON_OK;
}

static baton_result check_arguments(const baton_handoff *handoff, baton_owner api)
{
    if (!handoff || !handoff->semaphore)
        return BATON_FAIL(NULL, BATON_ERROR_INVALID_ARGUMENT, "a hand-off needs a semaphore");
    const baton_context *context = handoff->semaphore->context;
    BATON_TRY(
        BATON_CHECK_KNOWN(context, handoff, handoff->flags & ~(uint32_t)BATON_HANDOFF_UNCHECKED));
    if (!has_side(handoff->semaphore, api))
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT, "the context has no %s side",
                          api_name(api));
    if (handoff->resource_count > 0 && !handoff->resources)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "resource_count is %u, but resources is NULL", handoff->resource_count);
    for (uint32_t i = 0; i < handoff->resource_count; i++) {
        BATON_TRY(baton_turn_check_resource(context, handoff->resources, i));
        if (baton_shared_of(&handoff->resources[i])->registration)
            return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                              "resource %u is from OpenGL: use baton_gl_map", i);
    }
    return BATON_OK;
}

static baton_result check_signal(const baton_handoff *handoff, baton_owner releaser)
{
    const baton_semaphore *semaphore = handoff->semaphore;
    const baton_owner other = other_than(releaser);
    if (semaphore->is_binary) {
        if (has_side(semaphore, other) &&
            (is_pending(semaphore, releaser) || is_pending(semaphore, other)))
            return BATON_FAIL(
                semaphore->context, BATON_ERROR_OUT_OF_TURN,
                "%s cannot signal a binary semaphore whose last release has had no acquire",
                api_name(releaser));
        return BATON_OK;
    }
    // A context with one API cannot see the other's signals, but a value that it has waited for
    // must have been one.
    const uint64_t waited = has_side(semaphore, other) ? 0 : semaphore->acquired[releaser];
    const uint64_t highest = waited > last_release(semaphore) ? waited : last_release(semaphore);
    if (handoff->value <= highest)
        return BATON_FAIL(semaphore->context, BATON_ERROR_OUT_OF_TURN,
                          "%s cannot signal %" PRIu64 ": the semaphore must rise above %" PRIu64,
                          api_name(releaser), handoff->value, highest);

    // Unless this API has waited for the other's last signal, the two could land in either order.
    if (semaphore->acquired[releaser] < semaphore->released[other])
        return BATON_FAIL(semaphore->context, BATON_ERROR_OUT_OF_TURN,
                          "%s's signal could overtake %s's: give each API its own semaphore",
                          api_name(releaser), api_name(other));
    return BATON_OK;
}

baton_result baton_turn_check_release(const baton_handoff *handoff, baton_owner releaser)
{
    BATON_TRY(check_arguments(handoff, releaser));
    if (handoff->flags & BATON_HANDOFF_UNCHECKED)
        return BATON_OK;

    for (uint32_t i = 0; i < handoff->resource_count; i++) {
        const baton_turn *turn = &baton_shared_of(&handoff->resources[i])->turn;
        if (turn->released_on || turn->owner != releaser)
            return BATON_FAIL(handoff->semaphore->context, BATON_ERROR_OUT_OF_TURN,
                              "%s cannot release resource %u: %s %s", api_name(releaser), i,
                              api_name(turn->owner),
                              turn->released_on ? "released it, and no acquire followed"
                                                : "owns it");
    }
    return check_signal(handoff, releaser);
}

static baton_result check_wait(const baton_handoff *handoff, baton_owner acquirer)
{
    const baton_semaphore *semaphore = handoff->semaphore;
    for (uint32_t i = 0; i < handoff->resource_count; i++) {
        const baton_turn *turn = &baton_shared_of(&handoff->resources[i])->turn;
        if (turn->released_on != semaphore)
            return BATON_FAIL(semaphore->context, BATON_ERROR_OUT_OF_TURN,
                              "%s cannot acquire resource %u: it was released on another semaphore",
                              api_name(acquirer), i);
        if (!semaphore->is_binary && turn->released_at > handoff->value)
            return BATON_FAIL(semaphore->context, BATON_ERROR_OUT_OF_TURN,
                              "%s cannot acquire resource %u at %" PRIu64
                              ": it was released at %" PRIu64,
                              api_name(acquirer), i, handoff->value, turn->released_at);
    }
    if (semaphore->is_binary && !is_pending(semaphore, other_than(acquirer)))
        return BATON_FAIL(semaphore->context, BATON_ERROR_OUT_OF_TURN,
                          "%s cannot wait for a binary semaphore before the other API's release",
                          api_name(acquirer));
    if (!semaphore->is_binary && handoff->value > last_release(semaphore))
        return BATON_FAIL(semaphore->context, BATON_ERROR_OUT_OF_TURN,
                          "%s cannot wait for %" PRIu64 ": the last release signals only %" PRIu64,
                          api_name(acquirer), handoff->value, last_release(semaphore));
    return BATON_OK;
}

baton_result baton_turn_check_acquire(const baton_handoff *handoff, baton_owner acquirer)
{
    BATON_TRY(check_arguments(handoff, acquirer));
    if (handoff->flags & BATON_HANDOFF_UNCHECKED)
        return BATON_OK;

    const bool sees_releases = has_side(handoff->semaphore, other_than(acquirer));
    for (uint32_t i = 0; i < handoff->resource_count; i++) {
        const baton_turn *turn = &baton_shared_of(&handoff->resources[i])->turn;
        if (turn->owner == acquirer || (sees_releases && !turn->released_on))
            return BATON_FAIL(handoff->semaphore->context, BATON_ERROR_OUT_OF_TURN,
                              "%s cannot acquire resource %u: the other API has not released it",
                              api_name(acquirer), i);
    }
    return sees_releases ? check_wait(handoff, acquirer) : BATON_OK;
}

static void note(_Atomic uint64_t *progress, const baton_handoff *handoff, baton_turn turn)
{
    // On a binary semaphore, an unchecked call is not counted: its other half may never be seen.
    if (!handoff->semaphore->is_binary)
        raise_to(progress, handoff->value);
    else if (!(handoff->flags & BATON_HANDOFF_UNCHECKED))
        ++*progress;
    for (uint32_t i = 0; i < handoff->resource_count; i++)
        baton_shared_of(&handoff->resources[i])->turn = turn;
}

void baton_turn_note_release(const baton_handoff *handoff, baton_owner releaser)
{
    baton_semaphore *semaphore = handoff->semaphore;
    // This context cannot see an acquire in another process, so the owner changes at once.
    const baton_turn turn = has_side(semaphore, other_than(releaser))
                                ? (baton_turn){releaser, semaphore, handoff->value}
                                : (baton_turn){.owner = other_than(releaser)};
    note(&semaphore->released[releaser], handoff, turn);
}

void baton_turn_note_acquire(const baton_handoff *handoff, baton_owner acquirer)
{
    note(&handoff->semaphore->acquired[acquirer], handoff, (baton_turn){.owner = acquirer});
}
