// --background: a thread that keeps waves of CUDA work queued, as training or a simulation would.
#pragma once

#include <stdatomic.h>

#include "base/sharing.h"
#include "base/status.h"
#include "gpu/cuda/description.h"

struct background;

#if BATON_WITH_CUDA
// The background runs on the device's primary context, which the paths use too. It adds each
// finished wave to *wave_count.
enum status background_create(struct background **out, int device, const struct sharing *sharing,
                              atomic_ullong *wave_count);
void background_destroy(struct background **handle);

// The thread issues only waves that will be over by the latest background_allow_until's `time`.
enum status background_start(struct background *background, struct background_stream place);
void background_allow_until(struct background *background, double time);

// Whether the thread has stopped by itself. background_stop then gives the reason.
bool background_has_failed(const struct background *background);

// Waits for the queued waves, and checks their results. The background need not have been started.
enum status background_stop(struct background *background);
#else
// No path of such a build takes --background.
#define background_create(out, device, sharing, wave_count) \
    ((void)(sharing), (void)(wave_count), STATUS_UNAVAILABLE)
#define background_destroy(handle) ((void)(handle))
#define background_start(background, place) STATUS_UNAVAILABLE
#define background_allow_until(background, time) ((void)(background))
#define background_has_failed(background) false
#define background_stop(background) STATUS_OK
#endif
