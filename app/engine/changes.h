// The changes that a user asks for while frames run. If one cannot be had, the user is told why,
// and the frames go on as they were.
#pragma once

#include "engine/engine.h"
#include "engine/live_kernel.h"

enum status change_size(struct engine *engine, struct extent size);
enum status change_effects(struct engine *engine, struct effects effects);
enum status change_vsync(struct engine *engine, bool vsync);
enum status change_path(struct engine *engine, enum path_id id);
// Like change_path, but gives any refusal to the caller, as engine_change does, and tells nobody.
enum status change_path_quietly(struct engine *engine, enum path_id id, const char **refusal);

// Both functions skip any path or policy that cannot be had.
enum status change_to_next_path(struct engine *engine);
enum status change_to_next_policy(struct engine *engine);

// Takes up a newly saved version of the kernel's file, once it has compiled. This never waits.
enum status change_kernel_if_saved(struct engine *engine, struct live_kernel *live);
