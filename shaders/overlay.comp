// Lays one patch of the HUD over a finished frame. Alpha stays, since --verify reads it.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "api.glsl"

layout(local_size_x = GROUP_WIDTH, local_size_y = GROUP_HEIGHT) in;

layout(binding = 0, rgba8) uniform image2D frame;

layout(binding = 1, std430) readonly buffer Pixels {
    uint pixels[]; // RGBA8, premultiplied.
};

CONSTANTS Place {
    ivec2 origin, size;
    int first_pixel;
} place;

void main()
{
    ivec2 position = ivec2(gl_GlobalInvocationID.xy);
    ivec2 pixel = place.origin + position;
    if (any(greaterThanEqual(position, place.size)) || any(lessThan(pixel, ivec2(0))) ||
        any(greaterThanEqual(pixel, imageSize(frame))))
        return;

    vec4 over = unpackUnorm4x8(pixels[place.first_pixel + position.y * place.size.x + position.x]);
    vec4 under = imageLoad(frame, pixel);
    imageStore(frame, pixel, vec4(over.rgb + under.rgb * (1 - over.a), under.a));
}
