// Reading the built-in scene's G-buffer. SAMPLES, set by the build, is its samples per pixel.
#include "showcase.glsl"

#if SAMPLES > 1
layout(binding = 2) uniform usampler2DMS surfaces;
layout(binding = 3) uniform sampler2DMS depths;
#else
layout(binding = 2) uniform usampler2D surfaces;
layout(binding = 3) uniform sampler2D depths;
#endif

vec3 unprojected(vec2 clip, float depth)
{
    vec4 position = view.from_clip * vec4(clip, depth, 1);
    return position.xyz / position.w;
}

bool is_floor(uint surface, vec3 ray)
{
    return surface == nothing ? ray.y < 0 : surface_instance(surface) >= SHOWCASE_MAX_INSTANCES;
}

vec3 floor_position(vec3 ray)
{
    return view.eye - ray * (view.eye.y / ray.y);
}
