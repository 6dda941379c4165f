// What the built-in scene's shaders share. app/scene/showcase.h has the same structs in C.
#include "shared.h"

struct Light {
    vec4 position;
    vec4 intensity;
};

struct Instance {
    mat4 transform;
    vec3 colour;
    float metalness;
    vec3 emission;
    float roughness;
};

layout(binding = 0, std140) uniform View {
    mat4 to_clip;
    mat4 from_clip;
    mat4 previous_to_clip;
    vec3 eye;
    float ripple_phase;
    Light lights[SHOWCASE_LIGHTS];
} view;

#ifndef HAS_NO_INSTANCES
layout(binding = 1, std430) readonly buffer Instances {
    Instance instances[];
};
#endif

// The floor is the plane y = 0. It is never drawn: its reflection is the scene again, upside down.
const vec3 mirror = vec3(1, -1, 1);

// A G-buffer texel is 32 bits: the instance in 10, and its normal, unfolded onto an octahedron,
// in 2 x 11. Where nothing was drawn, all are set.
const uint nothing = 0xffffffffu;

vec2 fold(vec3 n)
{
    vec2 sides = vec2(n.x < 0 ? -1 : 1, n.y < 0 ? -1 : 1);
    return n.z < 0 ? (1 - abs(n.yx)) * sides : n.xy;
}

uint pack_surface(uint instance, vec3 normal)
{
    normal /= abs(normal.x) + abs(normal.y) + abs(normal.z);
    uvec2 bits = uvec2(round((fold(normal) + 1) * 1023));
    return instance << 22 | bits.y << 11 | bits.x;
}

uint surface_instance(uint surface)
{
    return surface >> 22;
}

vec3 surface_normal(uint surface)
{
    vec2 flat_normal = vec2(surface & 2047u, surface >> 11 & 2047u) / 1023 - 1;
    float z = 1 - abs(flat_normal.x) - abs(flat_normal.y);
    return normalize(vec3(fold(vec3(flat_normal, z)), z));
}
