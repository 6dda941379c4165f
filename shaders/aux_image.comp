// The built-in scene's depth, normals or motion, from the first sample of its G-buffer. They are the
// floor's own, and not those of what it reflects.
#version 450
#extension GL_GOOGLE_include_directive : require
#define HAS_NO_INSTANCES
#include "api.glsl"
#include "g_buffer.glsl"

layout(local_size_x = GROUP_WIDTH, local_size_y = GROUP_HEIGHT) in;

layout(binding = 1, std430) readonly buffer Moves {
    mat4 moves[]; // From where an instance is to where it was.
};
layout(binding = 4) uniform writeonly image2D target;

CONSTANTS Wanted {
    uint image;
} wanted;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec2 size = vec2(imageSize(target));
    if (any(greaterThanEqual(vec2(pixel), size)))
        return;
    vec2 clip = (vec2(pixel) + 0.5) / size * 2.0 - 1.0;
    uint surface = texelFetch(surfaces, pixel, 0).r;
    vec4 position = vec4(unprojected(clip, texelFetch(depths, pixel, 0).r), 1);
    vec3 ray = normalize(position.xyz - view.eye);

    vec3 normal = vec3(0);
    vec4 before = vec4(ray, 0); // The sky is only a direction.
    if (is_floor(surface, ray)) {
        normal = vec3(0, 1, 0);
        before = position = vec4(floor_position(ray), 1);
    } else if (surface != nothing) {
        normal = surface_normal(surface);
        before = wanted.image == IMAGE_MOTION ? moves[surface_instance(surface)] * position : position;
    }

    float depth = before.w == 0.0 ? uintBitsToFloat(INFINITY_BITS) : (view.to_clip * position).w;
    vec4 was = view.previous_to_clip * before;
    vec2 motion = was.w > 0.0 ? clamp((was.xy / was.w - clip) * size / 2.0, -65504.0, 65504.0) : vec2(0);
    imageStore(target, pixel, wanted.image == IMAGE_DEPTH    ? vec4(depth)
                              : wanted.image == IMAGE_NORMAL ? vec4(normal, 0)
                                                             : vec4(motion, 0, 0));
}
