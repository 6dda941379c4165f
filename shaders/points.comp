// Finds the nearest point in each pixel. Data-centre GPUs rasterise slowly, so this uses atomics: on
// depths and then on indices, as not every GPU has them for 64 bits.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "geometry.glsl"

layout(local_size_x = GROUP_WIDTH, local_size_y = GROUP_HEIGHT) in;

layout(binding = 1, r32ui) uniform uimage2D indices;
layout(binding = 2, r32ui) uniform uimage2D depths; // A positive float's bits are in its order.

void cover(ivec2 pixel, uint point, uint depth)
{
    uint nearest = imageLoad(depths, pixel).r;
    if (scene.step == POINTS_FIND_DEPTHS && depth < nearest)
        imageAtomicMin(depths, pixel, depth);
    if (scene.step == POINTS_FIND_INDICES && depth == nearest)
        imageAtomicMin(indices, pixel, point);
}

void main()
{
    if (scene.step == POINTS_CLEAR) {
        if (all(lessThan(gl_GlobalInvocationID.xy, scene.size))) {
            imageStore(indices, ivec2(gl_GlobalInvocationID.xy), uvec4(nothing));
            imageStore(depths, ivec2(gl_GlobalInvocationID.xy), uvec4(nothing));
        }
        return;
    }

    uint point = gl_GlobalInvocationID.y * POINT_GRID_WIDTH + gl_GlobalInvocationID.x;
    if (!is_vertex(point))
        return;
    vec3 view = seen(position_of(point));
    vec2 centre = pixel_of(view);
    float radius = scene.point_size / 2.0;
    if (!(view.z > nearest_depth && all(lessThan(abs(centre - vec2(scene.size) / 2.0), vec2(scene.size)+ radius))))
        return;

    // A disc of under 4 pixels would flicker as it moved, so that is a square.
    ivec2 first = max(ivec2(floor(centre - radius + 0.5)), 0);
    ivec2 end = min(ivec2(floor(centre + radius + 0.5)), ivec2(scene.size));
    for (int y = first.y; y < end.y; y++) {
        for (int x = first.x; x < end.x; x++) {
            if (radius < 2.0 || distance(vec2(x, y) + 0.5, centre) <= radius)
                cover(ivec2(x, y), point, floatBitsToUint(view.z));
        }
    }
}
