#include "stand_in/handles.h"

#include "stand_in/objects.h"

_Static_assert(sizeof(struct payload) <= PAYLOAD_HEADER_BYTES, "the description fits");

static bool overlaps(const struct part *part, size_t offset, size_t bytes)
{
    return offset < part->offset + part->bytes && part->offset < offset + bytes;
}

struct part *part_around(struct payload *payload, size_t offset)
{
    for (int i = 0; i < PAYLOAD_MAX_PARTS; i++) {
        if (overlaps(&payload->parts[i], offset, 1))
            return &payload->parts[i];
    }
    DEMAND(payload->parts->bytes == 0, "the APIs disagree on the offset");
    return payload->parts;
}

struct part *part_claim(struct payload *payload, size_t offset, size_t bytes)
{
    struct part *vacant = NULL;
    for (int i = PAYLOAD_MAX_PARTS - 1; i >= 0; i--) {
        if (overlaps(&payload->parts[i], offset, bytes))
            payload->parts[i] = (struct part){0};
        vacant = payload->parts[i].bytes == 0 ? &payload->parts[i] : vacant;
    }
    DEMAND(vacant, "an allocation holds too many images and buffers");
    vacant->offset = offset;
    vacant->bytes = bytes;
    return vacant;
}

void usage_touch(struct usage *usage, struct agent *agent)
{
    const struct moment now = agent_step(agent);
    DEMAND(agent_has_followed(agent, usage->latest) || setting("FORGIVES_RACES"),
           "a wait is missing: the memory may be in use");
    usage->latest = now;
}

void usage_check_is_over(const struct usage *usage)
{
    DEMAND(host_has_followed(usage->latest) || !minds_leaks(),
           "it is destroyed while it may be in use");
}
