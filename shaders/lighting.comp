// Shades the built-in scene from its G-buffer, and adds the sky and the wet floor.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "pbr.glsl"
#include "g_buffer.glsl"
#include "sky.glsl"

layout(local_size_x = GROUP_WIDTH, local_size_y = GROUP_HEIGHT) in;

layout(binding = 4, rgba16f) uniform writeonly image2D frame;

vec3 from_lamps(Surface surface)
{
    vec3 sum = vec3(0);
    for (int i = 0; i < SHOWCASE_LIGHTS; i++) {
        vec3 offset = view.lights[i].position.xyz - surface.position;
        float squared = dot(offset, offset);
        // A lamp is no point, so its light stays finite nearby.
        sum += reflectance(surface, offset * inversesqrt(squared)) * view.lights[i].intensity.rgb /
               (squared + 0.4);
    }
    return sum;
}

vec3 from_sky(Surface surface)
{
    vec3 reflected = reflect(-surface.to_eye, surface.normal);
    float floor_dimming = mix(0.25, 1.0, smoothstep(-0.15, 0.02, reflected.y));
    // A rough surface sees the sky blurred; looking a little higher has much the same effect.
    reflected.y = abs(reflected.y) + 0.5 * surface.roughness * surface.roughness;
    vec3 gloss = fresnel(surface.specular, dot(surface.normal, surface.to_eye) + surface.roughness);
    vec3 ambient = vec3(0.05, 0.06, 0.13) * (0.65 + 0.35 * surface.normal.y);
    vec3 environment = sky_glow(reflected) * floor_dimming * 1.6 + moonlight(reflected);
    return gloss * environment + surface.diffuse * ambient;
}

vec3 shade_object(Instance instance, vec3 position, vec3 normal, vec3 to_eye)
{
    Surface surface = Surface(position, normal, to_eye, instance.colour * (1 - instance.metalness),
                              mix(vec3(0.04), instance.colour, instance.metalness),
                              instance.roughness);
    // There are no shadows. A column's origin is its top, and the gaps darken from there down.
    float below_top = min(position.y - instance.transform[3].y, 0.0) * (1 - instance.metalness);
    float openness = exp2(1.6 * below_top);
    vec3 sunlight = reflectance(surface, sun_direction) * sun_colour * 0.6;
    return (from_lamps(surface) + from_sky(surface) + sunlight) * openness + instance.emission;
}

// Where a ray goes on from the floor. Rings spread from the island, and fade before they alias.
vec3 rippled(vec3 ray)
{
    vec2 position = floor_position(ray).xz;
    float radius = length(position);
    float bend = 2 * sin(position.x * 0.35) + sin(position.y * 0.6);
    float wave = sin(radius * 3.1 + bend - view.ripple_phase);
    float slope = wave * 0.16 * smoothstep(0.015, 0.1, -ray.y);
    return normalize(vec3(ray.x, -ray.y * (1 + slope), ray.z));
}

vec3 shade_floor(vec3 ray, vec3 reflection)
{
    vec3 diffuse = vec3(0.02, 0.025, 0.035);
    Surface surface = Surface(floor_position(ray), vec3(0, 1, 0), -ray, diffuse, vec3(0.01), 0.5);
    return from_lamps(surface) + reflection * fresnel(vec3(0.25), -ray.y) * 0.8;
}

vec3 shade(vec2 clip, uint surface, float depth)
{
    vec3 position = unprojected(clip, depth);
    vec3 ray = normalize(position - view.eye);

    uint index = surface_instance(surface);
    bool is_reflection = is_floor(surface, ray);
    vec3 flip = is_reflection ? mirror : vec3(1);
    vec3 colour = surface == nothing
                      ? sky(is_reflection ? rippled(ray) : ray)
                      : shade_object(instances[index % SHOWCASE_MAX_INSTANCES], position * flip,
                                     surface_normal(surface), -ray * flip);
    return is_reflection ? shade_floor(ray, colour) : colour;
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(frame);
    if (any(greaterThanEqual(pixel, size)))
        return;
    vec2 clip = (vec2(pixel) + 0.5) / vec2(size) * 2 - 1;

    vec4 sum = vec4(0);
    vec3 colour = vec3(0);
    uint shaded = 0;
    for (int i = 0; i < SAMPLES; i++) {
        // Away from edges the samples are alike, and one shading serves them all.
        uint surface = texelFetch(surfaces, pixel, i).r;
        if (i == 0 || surface != shaded)
            colour = shade(clip, surface, texelFetch(depths, pixel, i).r);
        shaded = surface;
        // Weighing bright samples down keeps a lamp's edge smooth after tone mapping.
        sum += vec4(colour, 1) / (1 + max(colour.r, max(colour.g, colour.b)));
    }
    imageStore(frame, pixel, vec4(clamp(sum.rgb / sum.a, 0.0, 65504.0), 1));
}
