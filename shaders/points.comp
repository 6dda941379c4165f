// Finds the nearest point or line in each pixel. Data-centre GPUs rasterise slowly, so this uses
// atomics: on depths and then on indices, as not every GPU has them for 64 bits. Meshes come first,
// and have the highest indices, so that what is in front of one replaces it.
//
// It is compiled apart for lines and meshes' depths, whose code would slow the points.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "geometry.glsl"

layout(local_size_x = GROUP_WIDTH, local_size_y = GROUP_HEIGHT) in;

layout(binding = 1, r32ui) uniform uimage2D indices;
layout(binding = 2, r32ui) uniform uimage2D depths; // A positive float's bits are in its order.

const float mesh_setback = 1.002; // So that a line or a point on a mesh is seen whole.

void cover(ivec2 pixel, uint index, uint depth)
{
    uint nearest = imageLoad(depths, pixel).r;
    if (scene.step == POINTS_FIND_DEPTHS && depth < nearest)
        imageAtomicMin(depths, pixel, depth);
    if (scene.step == POINTS_FIND_INDICES && depth == nearest)
        imageAtomicMin(indices, pixel, scene.first_index + index);
}

void prepare(ivec2 pixel)
{
    if (scene.step == POINTS_CLEAR)
        imageStore(indices, pixel, uvec4(nothing));
    if (OF_ELEMENTS == 0) {
        imageStore(depths, pixel, uvec4(nothing));
        return;
    }
    uint triangle = imageLoad(indices, pixel).r - scene.first_index;
    if (triangle < scene.element_count) {
        mat3 positions = positions_of(corners_of(triangle));
        float depth = seen(positions * shares_along(ray_through(pixel), positions)).z;
        imageStore(depths, pixel, uvec4(floatBitsToUint(max(depth, 0.0) * mesh_setback)));
    }
}

// Each of the line's lanes takes every so many of the columns that it crosses, or of the rows if it
// is steep.
void draw_line(uint line, uint lane, uint lanes)
{
    uvec3 corners = corners_of(line);
    if (!is_vertex(corners.x) || !is_vertex(corners.y))
        return;
    vec3 a = seen(position_of(corners.x)), b = seen(position_of(corners.y));
    if (!(max(a.z, b.z) > nearest_depth))
        return;
    if (min(a.z, b.z) < nearest_depth) {
        vec3 cut = vec3(mix(a.xy, b.xy, (nearest_depth - a.z) / (b.z - a.z)), nearest_depth);
        b = a.z < nearest_depth ? b : a;
        a = cut;
    }

    vec2 from = pixel_of(a), to = pixel_of(b);
    bool is_steep = abs(to.y - from.y) > abs(to.x - from.x);
    vec2 size = vec2(is_steep ? scene.size.yx : scene.size);
    from = is_steep ? from.yx : from;
    to = is_steep ? to.yx : to;
    if (!(length(to - from) < 1e18))
        return;
    int first = int(clamp(min(from.x, to.x), 0.0, size.x));
    int end = int(clamp(max(from.x, to.x) + 1.0, 0.0, size.x));
    for (int x = first + int(lane); x < end; x += int(lanes)) {
        float along = to.x != from.x ? clamp((float(x) + 0.5 - from.x) / (to.x - from.x), 0.0, 1.0) : 0.0;
        float middle = mix(from.y, to.y, along), depth = 1.0 / mix(1.0 / a.z, 1.0 / b.z, along);
        int top = int(clamp(middle - scene.point_size / 2.0 + 0.5, 0.0, size.y));
        int bottom = int(clamp(middle + scene.point_size / 2.0 + 0.5, 0.0, size.y));
        for (int y = top; y < bottom; y++)
            cover(is_steep ? ivec2(y, x) : ivec2(x, y), line, floatBitsToUint(depth));
    }
}

void draw_point(uint point)
{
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

void main()
{
    uint number = gl_GlobalInvocationID.y * POINT_GRID_WIDTH + gl_GlobalInvocationID.x;
    uint lanes = LINE_LANES(scene.element_count);
    if (scene.step < POINTS_FIND_DEPTHS) {
        if (all(lessThan(gl_GlobalInvocationID.xy, scene.size)))
            prepare(ivec2(gl_GlobalInvocationID.xy));
    } else if (OF_ELEMENTS == 0) {
        draw_point(number);
    } else if (number / lanes < scene.element_count) {
        draw_line(number / lanes, number % lanes, lanes);
    }
}
