// One of a frame's images, from the point or triangle that each pixel sees.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "geometry.glsl"

layout(local_size_x = GROUP_WIDTH, local_size_y = GROUP_HEIGHT) in;

layout(binding = 1, r32ui) uniform readonly uimage2D indices;
layout(binding = 2) uniform writeonly image2D target;

const vec3 background = vec3(0.006, 0.007, 0.01);
const vec3 plain_colour = vec3(0.6, 0.67, 0.8);
const float least_light = 0.15;

struct Sight {
    vec3 position, colour, normal;
};

bool has_colour(uint vertex)
{
    return words[vertex].w >> 24 != 0u;
}

vec3 colour_of(uint vertex)
{
    vec3 encoded = unpackUnorm4x8(words[vertex].w).rgb;
    vec3 light = mix(pow((encoded + 0.055) / 1.055, vec3(2.4)), encoded / 12.92, lessThanEqual(encoded, vec3(0.04045)));
    return has_colour(vertex) ? light : plain_colour;
}

// Points of one colour would merge into a blot, so those fade with distance.
Sight see_point(uint point, vec3 back)
{
    vec3 position = position_of(point);
    float fade = has_colour(point) ? 0.0 : smoothstep(0.75, 1.25, seen(position).z);
    return Sight(position, colour_of(point) * mix(1.0, least_light, fade), back);
}

// The light is the camera's, so a face that is square on has its own colour.
Sight see_triangle(uint triangle, vec3 ray, vec3 back)
{
    uvec3 corners = corners_of(triangle);
    mat3 positions = mat3(position_of(corners.x), position_of(corners.y), position_of(corners.z));

    // Each corner's share is the area across from it, as seen along the ray.
    mat3 views = mat3(seen(positions[0]), seen(positions[1]), seen(positions[2]));
    vec2 a = views[0].xy - ray.xy * views[0].z;
    vec2 b = views[1].xy - ray.xy * views[1].z;
    vec2 c = views[2].xy - ray.xy * views[2].z;
    vec3 areas = abs(vec3(determinant(mat2(b, c)), determinant(mat2(c, a)), determinant(mat2(a, b)))) + 1e-30;
    vec3 shares = areas / (areas.x + areas.y + areas.z);

    vec3 across = cross(positions[1] - positions[0], positions[2] - positions[0]);
    vec3 normal = length(across) > 0.0 ? normalize(across) : back;
    normal = faceforward(normal, scene.right.xyz * ray.x - scene.up.xyz * ray.y - back, normal);
    vec3 colour = mat3(colour_of(corners.x), colour_of(corners.y), colour_of(corners.z)) * shares;
    return Sight(positions * shares, colour * mix(least_light, 1.0, abs(dot(normal, back))), normal);
}

// Only the camera's: what the geometry was before is not kept.
vec2 motion_of(vec3 position)
{
    vec3 before = seen_from(scene.previous_right, scene.previous_up, scene.previous_depth, position);
    return before.z > 0.0 ? clamp(pixel_of(before) - pixel_of(seen(position)), -65504.0, 65504.0) : vec2(0);
}

vec4 value_at(ivec2 pixel)
{
    uint index = imageLoad(indices, pixel).r;
    if (index >= (scene.is_mesh ? scene.triangle_count : scene.vertex_count))
        return scene.step == IMAGE_INPUT   ? vec4(background, 1)
               : scene.step == IMAGE_DEPTH ? vec4(uintBitsToFloat(INFINITY_BITS))
                                           : vec4(0);
    vec3 back = cross(scene.right.xyz, scene.up.xyz);
    vec3 ray = vec3((vec2(pixel) + 0.5 - vec2(scene.size) / 2.0) / pixels_per_unit(), 1);
    Sight sight;
    if (scene.is_mesh)
        sight = see_triangle(index, ray, back);
    else
        sight = see_point(index, back);
    return scene.step == IMAGE_INPUT    ? vec4(sight.colour, 1)
           : scene.step == IMAGE_DEPTH  ? vec4(seen(sight.position).z / scene.scale)
           : scene.step == IMAGE_NORMAL ? vec4(sight.normal, 0)
                                        : vec4(motion_of(sight.position), 0, 0);
}

void main()
{
    if (all(lessThan(gl_GlobalInvocationID.xy, scene.size)))
        imageStore(target, ivec2(gl_GlobalInvocationID.xy), value_at(ivec2(gl_GlobalInvocationID.xy)));
}
