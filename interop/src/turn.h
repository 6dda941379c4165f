// Whose turn it is with each image and buffer. A hand-off out of turn gives stale pixels or a hang
// on the GPU, and neither API reports it, so it is caught here.
#pragma once

#include <baton/baton.h>

typedef struct baton_turn {
    baton_owner owner;
    // Set from the owner's release until the other API's acquire.
    const baton_semaphore *released_on;
    uint64_t released_at;
} baton_turn;

// Checks that resources[index] is an image or a buffer of this context, and is not earlier in the
// list too.
baton_result baton_turn_check_resource(const baton_context *context,
                                       const baton_resource *resources, uint32_t index);

baton_result baton_turn_check_release(const baton_handoff *handoff, baton_owner releaser);
baton_result baton_turn_check_acquire(const baton_handoff *handoff, baton_owner acquirer);

// Call these once a hand-off has passed its check and has been carried out.
void baton_turn_note_release(const baton_handoff *handoff, baton_owner releaser);
void baton_turn_note_acquire(const baton_handoff *handoff, baton_owner acquirer);
