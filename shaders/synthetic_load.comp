// The render's share of the benchmark's heavy frame: arithmetic for its own sake, and three more
// images to hand over. kernels/baselines.cu has CUDA's share.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "api.glsl"

layout(local_size_x = GROUP_WIDTH, local_size_y = GROUP_HEIGHT) in;

layout(binding = 0, rgba16f) uniform readonly image2D frame;
layout(binding = 1, rgba16f) uniform writeonly image2D first_aux;
layout(binding = 2, rgba16f) uniform writeonly image2D second_aux;
layout(binding = 3, rgba16f) uniform writeonly image2D third_aux;

CONSTANTS SyntheticLoad {
    uint steps;
} synthetic_load;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(frame))))
        return;

    vec4 work = vec4(pixel, pixel + 1);
    for (uint i = 0u; i < synthetic_load.steps; i++)
        work = work * 0.75 + 1.0;

    // Always positive, but the compiler must do the work to find out.
    vec4 colour = dot(work, vec4(1.0)) > 0.0 ? imageLoad(frame, pixel) : vec4(0.0);
    imageStore(first_aux, pixel, colour);
    imageStore(second_aux, pixel, colour);
    imageStore(third_aux, pixel, colour);
}
