// The user's picture, fitted into the frame between black bars.
//
// Full-frame work is all in compute shaders: on data-centre GPUs it is many times faster there.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "api.glsl"
#define AREA_FUNCTION
#include "../kernels/area.h"

layout(local_size_x = GROUP_WIDTH, local_size_y = GROUP_HEIGHT) in;

#define FAINTEST_ALPHA (0.5 / 255.0) // Anything less is 0 in a PNG.

layout(binding = 0, rgba16f) uniform writeonly image2D frame;
layout(binding = 1) uniform sampler2D picture;

CONSTANTS Fit {
    ivec2 origin, size; // The picture's place in the frame.
    bool has_transparency;
    bool glows; // The picture is then premultiplied already.
    bool is_over_black, stays_premultiplied; // With neither, the frame's alpha is straight.
    bool is_zoomed; // Enlarged pixels are then square.
} fit;

vec4 premultiplied(ivec2 texel)
{
    vec4 colour = texelFetch(picture, clamp(texel, ivec2(0), textureSize(picture, 0) - 1), 0);
    return fit.glows ? colour : vec4(colour.rgb * colour.a, colour.a);
}

// The sampler would mix in the colours of what is transparent, so that is filtered by hand.
vec4 tap(vec2 place)
{
    if (!fit.has_transparency)
        return textureLod(picture, place, 0);
    vec2 position = place * vec2(textureSize(picture, 0)) - 0.5;
    ivec2 first = ivec2(floor(position));
    vec2 share = fract(position);
    return mix(mix(premultiplied(first), premultiplied(first + ivec2(1, 0)), share.x),
               mix(premultiplied(first + ivec2(0, 1)), premultiplied(first + 1), share.x), share.y);
}

// Premultiplied.
vec4 resampled(ivec2 at)
{
    ivec2 from = textureSize(picture, 0), to = fit.size;
    if (fit.is_zoomed && all(lessThanEqual(from, to)))
        return premultiplied(ivec2((vec2(at) + 0.5) / vec2(to) * vec2(from)));
    if (all(lessThanEqual(from, to)))
        return tap((vec2(at) + 0.5) * (1.0 / vec2(to)));

    ivec2 end = ivec2(area_end(at.x, from.x, to.x), area_end(at.y, from.y, to.y));
    ivec2 step = ivec2(area_step(from.x, to.x), area_step(from.y, to.y));
    vec4 sum = vec4(0);
    float total = 0.0;
    for (int y = area_first(at.y, from.y, to.y); y < end.y; y += step.y) {
        for (int x = area_first(at.x, from.x, to.x); x < end.x; x += step.x) {
            int weight = area_weight(x, at.x, from.x, to.x) * area_weight(y, at.y, from.y, to.y);
            sum += float(weight) * premultiplied(ivec2(x, y));
            total += float(weight);
        }
    }
    return sum / total;
}

vec4 colour_at(ivec2 position)
{
    bool is_own_size = fit.size == textureSize(picture, 0);
    vec4 colour = is_own_size ? premultiplied(position) : resampled(position);
    if (fit.is_over_black) {
        colour.a = 1.0;
    } else if (fit.has_transparency && !fit.stays_premultiplied) {
        if (fit.glows && colour.a < FAINTEST_ALPHA)
            colour.rgb = vec3(0);
        else if (colour.a > 0.0)
            colour.rgb /= colour.a;
    }
    return clamp(colour, -65504.0, 65504.0);
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(frame))))
        return;

    ivec2 position = pixel - fit.origin;
    vec4 colour = vec4(0, 0, 0, 1);
    if (all(greaterThanEqual(position, ivec2(0))) && all(lessThan(position, fit.size)))
#if IS_UNCHANGED // Even a hidden colour stays as it is. With the rest compiled in, this is a quarter slower.
        colour = texelFetch(picture, position, 0);
#else
        colour = colour_at(position);
#endif
    imageStore(frame, pixel, colour);
}
