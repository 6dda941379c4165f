// A sky at dusk, in linear light.

const vec3 sun_direction = normalize(vec3(-0.53, 0.056, -0.85));
const vec3 sun_colour = vec3(1.0, 0.36, 0.09);

// The smooth part, which is all that a rough surface reflects.
vec3 sky_glow(vec3 direction)
{
    float height = max(direction.y, 0.0);
    float to_sun = dot(direction, sun_direction) * 0.5 + 0.5;
    float to_sun4 = to_sun * to_sun * to_sun * to_sun;
    float to_sun16 = to_sun4 * to_sun4 * to_sun4 * to_sun4;

    vec3 colour = mix(vec3(0.004, 0.009, 0.03), vec3(0.02, 0.045, 0.12), exp2(-height * 7));
    colour += vec3(0.2, 0.04, 0.06) * exp2(-height * 22) * (0.2 + to_sun4);
    return colour + sun_colour * exp2(-height * 28) * to_sun16 * 0.8;
}

// A broad, warm light opposite the sun. It is never in view, but gives metal something to reflect.
vec3 moonlight(vec3 direction)
{
    return vec3(0.3, 0.23, 0.17) * exp2(6 * (dot(direction, vec3(0.42, 0.7, 0.58)) - 1));
}

// Long, thin clouds: waves bent by other waves, on a plane overhead.
float cloud_cover(vec3 direction)
{
    vec2 p = direction.xz / (direction.y + 0.1) * vec2(1.3, 2.6);
    float density = 0;
    for (float weight = 1; weight > 0.1; weight *= 0.5) {
        p += 0.8 * sin(p.yx * 0.8 + vec2(1, 4));
        density += weight * sin(p.x) * sin(p.y);
        p = mat2(1.7, 1.1, -1.1, 1.7) * p;
    }
    return smoothstep(0.05, 1.3, density) * smoothstep(0.04, 0.11, direction.y);
}

// How much of the pixel a line of hills covers. Whole frequencies close it around the horizon.
float hills(vec3 direction, float height, float seed)
{
    float angle = atan(direction.x, direction.z);
    float ridge = 0.55 + 0.4 * sin(7 * angle + seed) + 0.2 * sin(19 * angle + 3 * seed) +
                  0.12 * abs(sin(31 * angle + seed)) + 0.025 * sin(131 * angle);
    return 1 - smoothstep(-0.0006, 0.0006, direction.y - height * ridge);
}

vec3 sky(vec3 direction)
{
    float from_sun = 1 - dot(direction, sun_direction);
    vec3 glow = sky_glow(direction);
    vec3 lit_cloud = vec3(0.06, 0.035, 0.07) + vec3(0.55, 0.14, 0.06) * exp2(-from_sun * 10);
    vec3 colour = mix(glow, lit_cloud, 0.7 * cloud_cover(direction));
    float disc = 1 - smoothstep(0.00013, 0.00016, from_sun);
    colour += sun_colour * (10 * disc + 0.6 * exp2(-from_sun * 900));

    colour = mix(colour, glow * 0.16 + vec3(0.008, 0.01, 0.03), hills(direction, 0.042, 0.5));
    return mix(colour, glow * 0.04 + vec3(0.005, 0.007, 0.02), hills(direction, 0.02, 2.6));
}
