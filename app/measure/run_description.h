// What was run, and on what. Every capture has this in it or beside it.
#pragma once

#include "base/json.h"
#include "base/settings.h"
#include "gpu/cuda/description.h"
#include "gpu/description.h"
#include "measure/deadline.h"

#define DESCRIPTION_FORMAT 1

// The description takes over `arguments` and `options`.
json_t *run_description(json_t *arguments, json_t *options, enum path_id path,
                        const struct gpu_description *gpu, const struct cuda_description *cuda);

// Each adds keys to the object. Effects and sharing appear as the options that would ask for them.
void describe_effects(json_t **object, const struct effects *effects);
void describe_sharing(json_t **object, const struct sharing *sharing);
void describe_deadline_stats(json_t **object, const struct deadline_stats *deadlines);

// Adds the versions of the APIs that another path uses.
void describe_apis(json_t **run, const struct gpu_description *gpu,
                   const struct cuda_description *cuda);

// The variables whose "NAME=value" begins with one of `starts`.
json_t *describe_environment(const char *const *starts, size_t count);

// "13.0" for 13000.
json_t *describe_cuda_version(int version);
