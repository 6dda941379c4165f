#include "turn.h"

#include <inttypes.h>

#include "error.h"
#include "image.h"
#include "shared_semaphore.h"

static const char *api_name(baton_owner api)
{
    return api == BATON_OWNER_VULKAN ? "Vulkan" : "CUDA";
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
    if (!resource->image || resource->image->context != context)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "resource %u needs an image from the same context as the rest", index);
    for (uint32_t earlier = 0; earlier < index; earlier++) {
        if (resources[earlier].image == resource->image)
            return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                              "resources %u and %u are the same image", earlier, index);
    }
    return BATON_OK;
}

static baton_result check_arguments(const baton_handoff *handoff)
{
    if (!handoff || !handoff->semaphore)
        return BATON_FAIL(NULL, BATON_ERROR_INVALID_ARGUMENT, "a hand-off needs a semaphore");
    const baton_context *context = handoff->semaphore->context;
    BATON_TRY(
        BATON_CHECK_KNOWN(context, handoff, handoff->flags & ~(uint32_t)BATON_HANDOFF_UNCHECKED));
    if (handoff->resource_count > 0 && !handoff->resources)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "resource_count is %u, but resources is NULL", handoff->resource_count);
    for (uint32_t i = 0; i < handoff->resource_count; i++) {
        BATON_TRY(baton_turn_check_resource(context, handoff->resources, i));
        if (handoff->resources[i].image->registration)
            return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                              "resource %u is an OpenGL texture: use baton_gl_map", i);
    }
    return BATON_OK;
}

baton_result baton_turn_check_release(const baton_handoff *handoff, baton_owner releaser)
{
    BATON_TRY(check_arguments(handoff));
    if (handoff->flags & BATON_HANDOFF_UNCHECKED)
        return BATON_OK;

    const baton_semaphore *semaphore = handoff->semaphore;
    for (uint32_t i = 0; i < handoff->resource_count; i++) {
        const baton_turn *turn = &handoff->resources[i].image->turn;
        if (turn->released_on || turn->owner != releaser)
            return BATON_FAIL(
                semaphore->context, BATON_ERROR_OUT_OF_TURN, "%s cannot release resource %u: %s %s",
                api_name(releaser), i, api_name(turn->owner),
                turn->released_on ? "released it, and no acquire followed" : "owns it");
    }
    if (handoff->value <= last_release(semaphore))
        return BATON_FAIL(semaphore->context, BATON_ERROR_OUT_OF_TURN,
                          "%s cannot signal %" PRIu64 ": the semaphore must rise above %" PRIu64,
                          api_name(releaser), handoff->value, last_release(semaphore));

    // Unless this API has waited for the other's last signal, the two could land in either order.
    const baton_owner other =
        releaser == BATON_OWNER_VULKAN ? BATON_OWNER_CUDA : BATON_OWNER_VULKAN;
    if (semaphore->acquired[releaser] < semaphore->released[other])
        return BATON_FAIL(semaphore->context, BATON_ERROR_OUT_OF_TURN,
                          "%s's signal could overtake %s's: give each API its own semaphore",
                          api_name(releaser), api_name(other));
    return BATON_OK;
}

baton_result baton_turn_check_acquire(const baton_handoff *handoff, baton_owner acquirer)
{
    BATON_TRY(check_arguments(handoff));
    if (handoff->flags & BATON_HANDOFF_UNCHECKED)
        return BATON_OK;

    const baton_semaphore *semaphore = handoff->semaphore;
    for (uint32_t i = 0; i < handoff->resource_count; i++) {
        const baton_turn *turn = &handoff->resources[i].image->turn;
        if (!turn->released_on || turn->owner == acquirer)
            return BATON_FAIL(semaphore->context, BATON_ERROR_OUT_OF_TURN,
                              "%s cannot acquire resource %u: the other API has not released it",
                              api_name(acquirer), i);
        if (turn->released_on != semaphore || turn->released_at > handoff->value)
            return BATON_FAIL(semaphore->context, BATON_ERROR_OUT_OF_TURN,
                              "%s cannot acquire resource %u at %" PRIu64
                              ": it was released at %" PRIu64 "%s",
                              api_name(acquirer), i, handoff->value, turn->released_at,
                              turn->released_on == semaphore ? "" : " on another semaphore");
    }
    if (handoff->value > last_release(semaphore))
        return BATON_FAIL(semaphore->context, BATON_ERROR_OUT_OF_TURN,
                          "%s cannot wait for %" PRIu64 ": the last release signals only %" PRIu64,
                          api_name(acquirer), handoff->value, last_release(semaphore));
    return BATON_OK;
}

void baton_turn_note_release(const baton_handoff *handoff, baton_owner releaser)
{
    raise_to(&handoff->semaphore->released[releaser], handoff->value);
    for (uint32_t i = 0; i < handoff->resource_count; i++)
        handoff->resources[i].image->turn = (baton_turn){
            .owner = releaser,
            .released_on = handoff->semaphore,
            .released_at = handoff->value,
        };
}

void baton_turn_note_acquire(const baton_handoff *handoff, baton_owner acquirer)
{
    raise_to(&handoff->semaphore->acquired[acquirer], handoff->value);
    for (uint32_t i = 0; i < handoff->resource_count; i++)
        baton_image_set_owner(handoff->resources[i].image, acquirer);
}

void baton_image_set_owner(baton_image *image, baton_owner owner)
{
    image->turn = (baton_turn){.owner = owner};
}
