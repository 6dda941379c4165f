// The built-in scene at one moment: glowing batons circle a golden knot, over an island of columns
// that rise and fall. It knows no graphics API. shaders/showcase.glsl has these structs in GLSL.
#pragma once

#include <cglm/types.h>

#include "base/frame.h"
#include "scene/meshes.h"
#include "shaders/shared.h"

struct showcase_view {
    mat4 to_clip; // Row 0 is the top, and depth runs from 0 to 1.
    mat4 from_clip;
    mat4 previous_to_clip;
    vec3 eye;
    float ripple_phase;
    struct {
        vec4 position;
        vec4 intensity;
    } lights[SHOWCASE_LIGHTS];
};

struct material {
    vec3 colour;
    float metalness;
    vec3 emission;
    float roughness;
};

struct showcase_instance {
    mat4 transform;
    struct material material;
};

struct showcase {
    struct showcase_view view;
    struct showcase_instance instances[SHOWCASE_MAX_INSTANCES];
    uint32_t instance_count;
    struct range instance_ranges[MESH_COUNT];
};

void showcase_pose(struct showcase *showcase, const struct frame *frame);

// For each instance of a scene that has been posed: from where it is to where it was a frame ago.
struct showcase_moves {
    mat4 moves[SHOWCASE_MAX_INSTANCES];
    struct showcase before;
};

void showcase_find_moves(const struct showcase *showcase, const struct frame *frame,
                         struct showcase_moves *out);
