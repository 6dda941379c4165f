#include "stand_in/timeline.h"

#include "stand_in/vulkan/lavapipe.h"

const struct history *timeline_history(const struct timeline *timeline, uint64_t value)
{
    static const struct history nothing;
    DEMAND(value <= timeline->highest, "a wait comes before its signal is submitted");
    const struct signal *first = NULL;
    for (const struct signal *each = timeline->signals; each < timeline->signals + SIGNALS_KEPT;
         each++) {
        if (each->value >= value && (!first || each->value < first->value))
            first = each;
    }
    return first && value > timeline->initial_value ? &first->history : &nothing;
}

uint64_t timeline_note_signal(struct timeline *timeline, uint64_t value, struct agent *agent)
{
    const struct moment now = agent_step(agent);
    if (timeline->is_binary) {
        DEMAND(timeline->wait_count == timeline->highest, "a binary semaphore is signalled twice");
        value = timeline->highest + 1;
    }
    DEMAND(value > timeline->highest, "a timeline's values must rise");
    DEMAND(agent_has_followed(agent, timeline->latest_signal), "two signals may change places");
    timeline->highest = value;
    timeline->latest_signal = now;
    timeline->signals[timeline->signal_count++ % SIGNALS_KEPT] =
        (struct signal){value, agent->history};
    return value;
}

uint64_t timeline_note_wait(struct timeline *timeline, uint64_t value, struct agent *agent)
{
    if (timeline->is_binary)
        value = ++timeline->wait_count;
    if (value > timeline->highest_awaited)
        timeline->highest_awaited = value;
    agent_follow(agent, timeline_history(timeline, value));
    return value;
}

void timeline_signal(struct timeline *timeline, uint64_t value, struct agent *stream)
{
    const VkSemaphoreSignalInfo signal = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO,
        .semaphore = timeline->real,
        .value = timeline_note_signal(timeline, value, stream),
    };
    if (!stream->history.is_stuck)
        MUST(vkSignalSemaphore, timeline->device, &signal);
}

void timeline_wait(struct timeline *timeline, uint64_t value, struct agent *stream)
{
    value = timeline_note_wait(timeline, value, stream);
    const VkSemaphoreWaitInfo wait = {VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, .semaphoreCount = 1,
                                      .pSemaphores = &timeline->real, .pValues = &value};
    if (!stream->history.is_stuck)
        MUST(vkWaitSemaphores, timeline->device, &wait, UINT64_MAX);
}
