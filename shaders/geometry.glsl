// The user's geometry. It is drawn in two steps: first which point or triangle each pixel sees, and
// then that one's shade. app/scene/geometry.h has the constants in C.
#include "api.glsl"

layout(binding = 0, std430) readonly buffer Geometry {
    uvec4 words[]; // A vertex in each, and then the indices.
};

CONSTANTS Constants {
    vec3 centre;
    float scale;
    vec4 right, up, previous_right, previous_up;
    float depth, previous_depth;
    float focal_length, point_size;
    uint vertex_count, triangle_count;
    uvec2 size;
    bool is_mesh;
    uint step;
} scene;

const uint nothing = 0xffffffffu;
const float nearest_depth = 0.01;

// No index is trusted: this is all that stands between it and a read.
bool is_vertex(uint index)
{
    return index < scene.vertex_count && (words[index].x & INFINITY_BITS) != INFINITY_BITS;
}

uvec3 corners_of(uint triangle)
{
    uvec3 at = 3u * triangle + uvec3(0, 1, 2);
    uvec3 word = scene.vertex_count + at / 4u;
    return uvec3(words[word.x][at.x % 4u], words[word.y][at.y % 4u], words[word.z][at.z % 4u]);
}

vec3 position_of(uint vertex)
{
    return (uintBitsToFloat(words[vertex].xyz) - scene.centre) * scene.scale;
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
