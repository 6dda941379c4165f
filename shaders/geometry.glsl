// The user's geometry. It is drawn in two steps, each a shape at a time: first which point, line or
// triangle each pixel sees, and then that one's shade. app/scene/geometry.h has the constants in C.
#include "api.glsl"

layout(binding = 0, std430) readonly buffer Geometry {
    uvec4 words[]; // For each shape, a vertex in each, and then the indices.
};

CONSTANTS Constants {
    vec3 centre;
    float scale;
    vec4 right, up, previous_right, previous_up;
    float depth, previous_depth;
    float focal_length, point_size;
    uint vertex_count, element_count;
    uvec2 size;
    uint kind, step;
    uint first_word, first_index;
} scene;

const uint nothing = 0xffffffffu;
const float nearest_depth = 0.01;

uvec4 word_at(uint index)
{
    return words[scene.first_word + index];
}

uint drawn_count()
{
    return scene.kind < KIND_LINES ? scene.vertex_count : scene.element_count;
}

// No index is trusted: this is all that stands between it and a read.
bool is_vertex(uint index)
{
    return index < scene.vertex_count && (word_at(index).x & INFINITY_BITS) != INFINITY_BITS;
}

uvec3 corners_of(uint element)
{
    uvec3 at = 3u * element + uvec3(0, 1, 2);
    uvec3 word = scene.vertex_count + at / 4u;
    return uvec3(word_at(word.x)[at.x % 4u], word_at(word.y)[at.y % 4u], word_at(word.z)[at.z % 4u]);
}

vec3 position_of(uint vertex)
{
    return (uintBitsToFloat(word_at(vertex).xyz) - scene.centre) * scene.scale;
}

// Right, down and ahead.
vec3 seen_from(vec4 right, vec4 up, float depth, vec3 position)
{
    return vec3(dot(right, vec4(position, 1)), -dot(up, vec4(position, 1)), depth - dot(cross(right.xyz, up.xyz), position));
}

vec3 seen(vec3 position)
{
    return seen_from(scene.right, scene.up, scene.depth, position);
}

float pixels_per_unit()
{
    return scene.focal_length * float(scene.size.y) / 2.0;
}

vec2 pixel_of(vec3 view)
{
    return view.xy / view.z * pixels_per_unit() + vec2(scene.size) / 2.0;
}

vec3 ray_through(ivec2 pixel)
{
    return vec3((vec2(pixel) + 0.5 - vec2(scene.size) / 2.0) / pixels_per_unit(), 1);
}

mat3 positions_of(uvec3 corners)
{
    return mat3(position_of(corners.x), position_of(corners.y), position_of(corners.z));
}

// Of each corner, where the ray meets a triangle or comes nearest to a line.
vec3 shares_along(vec3 ray, mat3 positions)
{
    mat3 views = mat3(seen(positions[0]), seen(positions[1]), seen(positions[2]));
    vec2 a = views[0].xy - ray.xy * views[0].z;
    vec2 b = views[1].xy - ray.xy * views[1].z;
    vec2 c = views[2].xy - ray.xy * views[2].z;
    if (scene.kind == KIND_LINES) {
        float along = clamp(dot(a, a - b) / (dot(a - b, a - b) + 1e-30), 0.0, 1.0);
        return vec3(1.0 - along, along, 0);
    }
    // Each corner's share is the area across from it, as seen along the ray.
    vec3 areas = abs(vec3(determinant(mat2(b, c)), determinant(mat2(c, a)), determinant(mat2(a, b)))) + 1e-30;
    return areas / (areas.x + areas.y + areas.z);
}
