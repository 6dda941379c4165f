// What the functions of <baton/view.h> share, on the caller's thread.
#pragma once

#include "view/state.h"

static inline baton_view_result result_of(enum status status)
{
    if (status == STATUS_OK && failure_is_pending()) // Something could not be destroyed.
        status = STATUS_FAILED;
    failure_forget(); // Its text stays, for baton_view_error_message.
    return (baton_view_result)status;
}

#define CHECK_RESERVED(pointer) check_reserved((pointer)->reserved, COUNT_OF((pointer)->reserved))
enum status check_reserved(const uint64_t *reserved, size_t count);

enum status find_name(const char *const *names, int count, const char *what, const char *name,
                      int *out);

// Whether the view came from the parent of a fork. Such a view's locks may be held for ever.
bool view_is_inherited(const baton_view *view);

// Fails if the view is NULL or has failed.
enum status view_check(baton_view *view);

// Runs a job on the view's thread, with the view focused. If the job fails, so has the view.
enum status view_run(baton_view *view, enum status (*job)(baton_view *view, void *argument),
                     void *argument);

// Waits for the caller's turn, after which the next is due in `period_us`.
void view_await_turn(baton_view *view, double period_us);

// Tells the view which GPU to follow. `device` is an array's, or else ON_HOST.
void view_note_callers_gpu(baton_view *view, int device);
