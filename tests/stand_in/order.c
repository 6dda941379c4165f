#include "stand_in/order.h"

static struct history host;
static bool is_open[AGENT_COUNT];
static uint64_t latest_step; // Of any agent, so that an index can be used again.

static void merge(struct history *into, const struct history *from)
{
    for (int i = 0; i < AGENT_COUNT; i++) {
        if (from->steps[i] > into->steps[i])
            into->steps[i] = from->steps[i];
    }
    into->is_stuck |= from->is_stuck;
}

void agent_open(struct agent *agent)
{
    *agent = (struct agent){0};
    while (is_open[agent->index])
        DEMAND(++agent->index < AGENT_COUNT, "there are too many streams");
    is_open[agent->index] = true;
}

void agent_close(const struct agent *agent)
{
    is_open[agent->index] = false;
}

struct moment agent_step(struct agent *agent)
{
    merge(&agent->history, &host);
    agent->history.steps[agent->index] = ++latest_step;
    return (struct moment){agent->index, latest_step};
}

void agent_follow(struct agent *agent, const struct history *earlier)
{
    merge(&agent->history, earlier);
}

bool agent_has_followed(const struct agent *agent, struct moment moment)
{
    return agent->history.steps[moment.agent] >= moment.step;
}

void host_follow(const struct history *earlier)
{
    if (earlier->is_stuck)
        hang();
    merge(&host, earlier);
}

bool host_has_followed(struct moment moment)
{
    return host.steps[moment.agent] >= moment.step;
}
