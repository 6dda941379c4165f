// One of a frame's images, from the point, line or triangle that each pixel sees. Each dispatch writes
// one shape's pixels, and the first writes the background too.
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
    return word_at(vertex).w >> 24 != 0u;
}

vec3 colour_of(uint vertex)
{
    vec3 encoded = unpackUnorm4x8(word_at(vertex).w).rgb;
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

// The light is the camera's, so a face that is square on has its own colour, as a line always does.
Sight see_element(uint element, vec3 ray, vec3 back)
{
    uvec3 corners = corners_of(element);
    mat3 positions = positions_of(corners);
    vec3 shares = shares_along(ray, positions);

    vec3 across = cross(positions[1] - positions[0], positions[2] - positions[0]);
    vec3 normal = scene.kind == KIND_MESH && length(across) > 0.0 ? normalize(across) : back;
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

vec4 value_at(ivec2 pixel, uint index)
{
    if (index >= drawn_count())
        return scene.step == IMAGE_INPUT   ? vec4(background, 1)
               : scene.step == IMAGE_DEPTH ? vec4(uintBitsToFloat(INFINITY_BITS))
                                           : vec4(0);
    vec3 back = cross(scene.right.xyz, scene.up.xyz);
    Sight sight;
    if (scene.kind >= KIND_LINES)
        sight = see_element(index, ray_through(pixel), back);
    else
        sight = see_point(index, back);
    return scene.step == IMAGE_INPUT    ? vec4(sight.colour, 1)
           : scene.step == IMAGE_DEPTH  ? vec4(seen(sight.position).z / scene.scale)
           : scene.step == IMAGE_NORMAL ? vec4(sight.normal, 0)
                                        : vec4(motion_of(sight.position), 0, 0);
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(uvec2(pixel), scene.size)))
        return;
    uint index = imageLoad(indices, pixel).r - scene.first_index;
    if (index < drawn_count() || scene.first_index == 0u)
        imageStore(target, pixel, value_at(pixel, index));
}
