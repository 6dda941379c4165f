// For --verify: writes the frame's stamp into the alpha of a few pixels.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "api.glsl"

layout(local_size_x = 1) in;

layout(binding = 0, rgba16f) uniform image2D frame;

CONSTANTS Stamp {
    ivec2 pixels[5];
    float alpha;
} stamp;

void main()
{
    // One invocation does them all, since in a tiny frame they can be the same pixel.
    for (int i = 0; i < stamp.pixels.length(); i++) {
        ivec2 pixel = stamp.pixels[i];
        imageStore(frame, pixel, vec4(imageLoad(frame, pixel).rgb, stamp.alpha));
    }
}
