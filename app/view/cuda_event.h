// Marks the end of some work on a GPU.
#pragma once

#include "view/converter.h"

// A zeroed event counts as already passed.
struct gpu_event {
    struct baton_context *context;
    struct CUevent_st *handle;
};

#if BATON_WITH_CUDA
// Makes later work at `place` come after the event. The event then belongs to that place's GPU, or
// is zeroed if the place is the host.
enum status gpu_event_follow(struct gpu_event *event, struct converter *converter,
                             struct place place);
enum status gpu_event_set(const struct gpu_event *event, struct place place);
enum status gpu_event_query(const struct gpu_event *event, bool *is_passed);
enum status gpu_event_await(const struct gpu_event *event);
void gpu_event_destroy(struct gpu_event *event);
#else
#define gpu_event_follow(event, converter, place) STATUS_OK
#define gpu_event_set(event, place) ((void)(place), STATUS_OK)
#define gpu_event_query(event, is_passed) (*(is_passed) = true, STATUS_OK)
#define gpu_event_await(event) ((void)(event), STATUS_OK)
#define gpu_event_destroy(event) ((void)(event))
#endif
