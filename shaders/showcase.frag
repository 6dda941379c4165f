// Only notes what is seen. lighting.comp shades it.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "showcase.glsl"

layout(location = 0) centroid in vec3 world_normal;
layout(location = 1) flat in uint instance;

layout(location = 0) out uint surface;

void main()
{
    surface = pack_surface(instance, world_normal);
}
