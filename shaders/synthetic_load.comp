// The render's share of the benchmark's heavy frame: arithmetic for its own sake.
// kernels/baselines.cu has CUDA's share.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "api.glsl"

layout(local_size_x = GROUP_WIDTH, local_size_y = GROUP_HEIGHT) in;

layout(binding = 0, rgba16f) uniform writeonly image2D frame;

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

    // Never, but the compiler must do the work to find out.
    if (dot(work, vec4(1.0)) < 0.0)
        imageStore(frame, pixel, work);
}
