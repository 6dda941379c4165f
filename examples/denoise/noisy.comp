// Stands in for a path tracer at one sample a pixel: a ball before a wall, with heavy noise.
#version 450

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0, rgba32f) uniform writeonly image2D colour;
layout(binding = 1, rgba32f) uniform writeonly image2D normal;
layout(binding = 2, r32f) uniform writeonly image2D depth;

layout(push_constant) uniform Frame {
    uint number;
} frame;

// From 0 to 1.
float random(uvec2 pixel)
{
    uint bits = pixel.x * 0x9e3779b1u + pixel.y * 0x85ebca77u + frame.number * 0xc2b2ae3du;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    bits = (bits ^ bits >> 12) * 0x297a2d39u;
    return float(bits >> 8) / 16777216.0;
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(colour);
    if (any(greaterThanEqual(pixel, size)))
        return;

    // main.c has the same ball, to check the result against.
    ivec2 offset = pixel - size / 2;
    int radius = size.y / 3;
    bool is_ball = offset.x * offset.x + offset.y * offset.y < radius * radius;
    vec2 across = is_ball ? vec2(offset) / radius : vec2(0);
    vec3 facing = vec3(across, sqrt(max(1 - dot(across, across), 0)));

    imageStore(colour, pixel, vec4(vec3((is_ball ? 0.8 : 0.2) * 2 * random(pixel)), 1));
    imageStore(normal, pixel, vec4(facing, 0));
    imageStore(depth, pixel, vec4(is_ball ? 3 - facing.z : 10));
}
