// Launches, their arguments and their barriers, whatever the effect.
#include "launches.h"

#include <assert.h>
#include <string.h>

int add_scratch(struct plan *plan, struct plan_scratch scratch)
{
    assert(plan->resource_count < PLAN_MAX_RESOURCES);
    plan->scratch[plan->resource_count] = scratch;
    return plan->resource_count++;
}

struct image add_image(struct plan *plan, struct kernel_size size)
{
    return (struct image){add_scratch(plan, (struct plan_scratch){.size = size}), size};
}

struct plan_launch *add_launch(struct plan *plan, struct plan_launch launch)
{
    assert(plan->launch_count < PLAN_MAX_LAUNCHES);
    if (!launch.kernel_on_surfaces)
        launch.kernel_on_surfaces = launch.kernel;
    plan->launches[plan->launch_count] = launch;
    return &plan->launches[plan->launch_count++];
}

void bind_field(struct plan_launch *launch, const void *field, enum plan_use use, int resource)
{
    assert(launch->binding_count < PLAN_MAX_BINDINGS);
    launch->bindings[launch->binding_count++] = (struct plan_binding){
        .offset = (size_t)((const char *)field - (const char *)&launch->params),
        .use = use,
        .resource = resource,
    };
}

void bind_image(struct plan_launch *launch, struct kernel_image *field, enum plan_use use,
                struct image image)
{
    if (!image_exists(image))
        return;
    field->size = image.size;
    launch->bytes_moved += bytes_of(image);
    bind_field(launch, &field->handle, use, image.resource);
}

// Sets of resources, a bit for each.
struct accesses {
    uint32_t reads, writes;
};

static struct accesses accesses_of(const struct plan_launch *launch)
{
    struct accesses accesses = {0};
    for (int i = 0; i < launch->binding_count; i++) {
        const enum plan_use use = launch->bindings[i].use;
        const uint32_t bit = 1u << launch->bindings[i].resource;
        if (use == PLAN_WRITE_SURFACE || use == PLAN_WRITE_BUFFER)
            accesses.writes |= bit;
        if (use == PLAN_READ_TEXTURE || use == PLAN_READ_SURFACE || use == PLAN_READ_BUFFER)
            accesses.reads |= bit;
    }
    return accesses;
}

void place_barriers(struct plan *plan)
{
    struct accesses running = {.writes = UINT32_MAX}; // Since the last barrier.
    for (int i = 0; i < plan->launch_count; i++) {
        struct plan_launch *launch = &plan->launches[i];
        const struct accesses own = accesses_of(launch);
        launch->needs_barrier =
            (running.writes & (own.reads | own.writes)) || (running.reads & own.writes);
        if (launch->needs_barrier)
            running = (struct accesses){0};
        running.reads |= own.reads;
        running.writes |= own.writes;
    }
}

// Returns whether the field changed.
static bool fill(void *field, const void *value, size_t bytes)
{
    const bool differs = memcmp(field, value, bytes) != 0;
    memcpy(field, value, bytes);
    return differs;
}

static bool fill_binding(char *field, enum plan_use use, const struct plan_handles *resource,
                         struct effect_values values)
{
    switch (use) {
    case PLAN_READ_TEXTURE:
        return fill(field, &resource->texture, sizeof resource->texture);
    case PLAN_READ_SURFACE:
    case PLAN_WRITE_SURFACE:
        return fill(field, &resource->surface, sizeof resource->surface);
    case PLAN_READ_BUFFER:
    case PLAN_WRITE_BUFFER:
        return fill(field, &resource->address, sizeof resource->address);
    case PLAN_STEP_SECONDS:
        return fill(field, &values.step_seconds, sizeof values.step_seconds);
    case PLAN_SPLIT:
        return fill(field, &values.split, sizeof values.split);
    case PLAN_ALL_VALUES:
        return fill(field, &values, sizeof values);
    }
    return false;
}

bool plan_update_arguments(union kernel_params *params, const struct plan_launch *launch,
                           const struct plan_handles *handles, struct effect_values values)
{
    bool has_changed = false;
    for (int i = 0; i < launch->binding_count; i++) {
        const struct plan_binding *binding = &launch->bindings[i];
        has_changed |= fill_binding((char *)params + binding->offset, binding->use,
                                    &handles[binding->resource], values);
    }
    return has_changed;
}

union kernel_params plan_arguments(const struct plan_launch *launch,
                                   const struct plan_handles *handles, struct effect_values values)
{
    union kernel_params params = launch->params;
    plan_update_arguments(&params, launch, handles, values);
    return params;
}
