// For --verify: writes the frame's stamp into the alpha of a few pixels.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "api.glsl"

layout(local_size_x = 1) in;

layout(binding = 0, rgba16f) uniform image2D frame;

CONSTANTS Stamp {
    ivec2 pixels[5];
    uint value;
    bool keeps_weight;
} stamp;

// kernels/effects.h describes the second form, at STAMPED_ALPHA_BIT.
float stamped(float alpha)
{
    if (!stamp.keeps_weight)
        return float(stamp.value) / 255.0;
    if (alpha < 0.0) // It has been done.
        return alpha;
    uint weight = uint(roundEven(clamp(alpha, 0.0, 1.0) * 255.0));
    return unpackHalf2x16(0x8000u | stamp.value << 8 | weight).x;
}

void main()
{
    // One invocation does them all, since in a tiny frame they can be the same pixel.
    for (int i = 0; i < stamp.pixels.length(); i++) {
        ivec2 pixel = stamp.pixels[i];
        vec4 colour = imageLoad(frame, pixel);
        imageStore(frame, pixel, vec4(colour.rgb, stamped(colour.a)));
    }
}
