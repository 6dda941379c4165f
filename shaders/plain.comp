// What the kernels do with --plain, as a shader: one read and one write of the frame.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "shared.h"

layout(local_size_x = GROUP_WIDTH, local_size_y = GROUP_HEIGHT) in;

layout(binding = 0, rgba16f) uniform readonly image2D source;
layout(binding = 1, rgba8) uniform writeonly image2D target;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(target))))
        return;

    vec4 light = clamp(imageLoad(source, pixel), 0.0, 1.0);
    vec3 curve = 1.055 * pow(light.rgb, vec3(1.0 / 2.4)) - 0.055;
    vec3 encoded = mix(curve, 12.92 * light.rgb, lessThanEqual(light.rgb, vec3(0.0031308)));
    imageStore(target, pixel, vec4(encoded, light.a));
}
