// Copies part of a finished frame into packed rows, for OpenGL. glReadPixels may stall the CPU,
// even into a buffer.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "api.glsl"

layout(local_size_x = GROUP_WIDTH, local_size_y = GROUP_HEIGHT) in;

layout(binding = 0, rgba8) uniform readonly image2D frame;

layout(binding = 1, std430) writeonly buffer Pixels {
    uint pixels[];
};

CONSTANTS Part {
    ivec2 origin, size;
    int first_pixel;
} part;

void main()
{
    ivec2 position = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(position, part.size)))
        pixels[part.first_pixel + position.y * part.size.x + position.x] =
            packUnorm4x8(imageLoad(frame, part.origin + position));
}
