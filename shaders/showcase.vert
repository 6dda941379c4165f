#version 450
#extension GL_GOOGLE_include_directive : require
#include "api.glsl"
#include "showcase.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;

layout(location = 0) out vec3 world_normal;
layout(location = 1) flat out uint instance;
out float gl_ClipDistance[1];

void main()
{
    instance = INSTANCE_INDEX;
    mat4 transform = instances[instance % SHOWCASE_MAX_INSTANCES].transform;
    vec3 world = (transform * vec4(position, 1)).xyz;
    world_normal = mat3(transform) * normal; // Scales are uniform.

    gl_ClipDistance[0] = world.y; // Columns stand in the floor.
    gl_Position = view.to_clip * vec4(instance < SHOWCASE_MAX_INSTANCES ? world : world * mirror, 1);
}
