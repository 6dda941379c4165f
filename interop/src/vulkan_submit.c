// A hand-off's semaphore, for vkQueueSubmit.
#include "error.h"
#include "shared_semaphore.h"

#define MAX_SEMAPHORES 32

// What a baton_submit_room holds.
typedef struct additions {
    VkTimelineSemaphoreSubmitInfo timeline;
    VkSemaphore semaphores[MAX_SEMAPHORES];
    uint64_t values[MAX_SEMAPHORES];
    VkPipelineStageFlags stages[MAX_SEMAPHORES];
} additions;

_Static_assert(sizeof(additions) <= sizeof(baton_submit_room), "the room is too small");

// The waits of a submit, or its signals.
typedef struct semaphore_list {
    uint32_t *count, *value_count;
    const VkSemaphore **semaphores;
    const uint64_t **values;
} semaphore_list;

static bool is_of_type(const void *link, VkStructureType type)
{
    return link && ((const VkBaseInStructure *)link)->sType == type;
}

static baton_result check(const baton_handoff *handoff, const VkSubmitInfo *submit,
                          const additions *room, bool is_wait)
{
    if (!handoff || !handoff->semaphore || !handoff->semaphore->vulkan || !submit || !room)
        return BATON_FAIL(NULL, BATON_ERROR_INVALID_ARGUMENT,
                          "adding to a submit needs a hand-off whose semaphore Vulkan has, a "
                          "VkSubmitInfo and a room");
    const baton_context *context = handoff->semaphore->context;
    if (submit->pNext == &room->timeline || submit->pWaitSemaphores == room->semaphores ||
        submit->pSignalSemaphores == room->semaphores)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "the VkSubmitInfo still points into this room: fill it in afresh for "
                          "each submit, and give each addition its own room");
    if ((is_wait ? submit->waitSemaphoreCount : submit->signalSemaphoreCount) >= MAX_SEMAPHORES)
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED, "there is room for %d semaphores",
                          MAX_SEMAPHORES);

    // The caller's chain is never written to, so only its first struct can be replaced.
    for (const VkBaseInStructure *link = submit->pNext; link; link = link->pNext) {
        if (is_of_type(link->pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO))
            return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                              "put VkTimelineSemaphoreSubmitInfo first in the submit's chain");
        if (link->sType == VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO)
            return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED, "the submit is for a device group");
    }
    return BATON_OK;
}

// Once a list has a timeline in it, every semaphore there needs a value, though a binary one's is
// ignored.
static void add(const baton_handoff *handoff, VkSubmitInfo *submit, additions *room,
                semaphore_list list)
{
    room->timeline = (VkTimelineSemaphoreSubmitInfo){
        .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
        .pNext = submit->pNext,
    };
    const bool has_values = is_of_type(submit->pNext, room->timeline.sType);
    if (has_values)
        room->timeline = *(const VkTimelineSemaphoreSubmitInfo *)submit->pNext;
    if (has_values || !handoff->semaphore->is_binary)
        submit->pNext = &room->timeline;

    const uint32_t count = *list.count;
    for (uint32_t i = 0; i < count; i++) {
        room->semaphores[i] = (*list.semaphores)[i];
        room->values[i] = *list.values && i < *list.value_count ? (*list.values)[i] : 0;
    }
    room->semaphores[count] = handoff->semaphore->vulkan;
    room->values[count] = handoff->value;
    *list.count = *list.value_count = count + 1;
    *list.semaphores = room->semaphores;
    *list.values = room->values;
}

baton_result baton_vulkan_add_signal(const baton_handoff *handoff, VkSubmitInfo *submit,
                                     baton_submit_room *room)
{
    additions *own = (additions *)room;
    BATON_TRY(check(handoff, submit, own, false));
    add(handoff, submit, own,
        (semaphore_list){&submit->signalSemaphoreCount, &own->timeline.signalSemaphoreValueCount,
                         &submit->pSignalSemaphores, &own->timeline.pSignalSemaphoreValues});
    return BATON_OK;
}

baton_result baton_vulkan_add_wait(const baton_handoff *handoff, VkSubmitInfo *submit,
                                   baton_submit_room *room)
{
    additions *own = (additions *)room;
    BATON_TRY(check(handoff, submit, own, true));
    for (uint32_t i = 0; i < submit->waitSemaphoreCount; i++)
        own->stages[i] = submit->pWaitDstStageMask[i];
    own->stages[submit->waitSemaphoreCount] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    submit->pWaitDstStageMask = own->stages;
    add(handoff, submit, own,
        (semaphore_list){&submit->waitSemaphoreCount, &own->timeline.waitSemaphoreValueCount,
                         &submit->pWaitSemaphores, &own->timeline.pWaitSemaphoreValues});
    return BATON_OK;
}
