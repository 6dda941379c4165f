// A simulation: smoke rises from the mouse, and curls. Each frame moves the last one on a little.
// Hold the button for more.
//
//     baton --kernel assets/smoke.cu

constexpr float rise = 0.004f; // Of the frame's height, in a frame.
constexpr float fade = 0.985f;

// The wind blows along this field's contours, so it neither gathers the smoke nor thins it.
__device__ float eddies(float2 at, float time)
{
    float sum = 0;
    for (float size = 0.1f; size > 0.01f; size /= 2) {
        at = float2{0.8f * at.x - 0.6f * at.y, 0.6f * at.x + 0.8f * at.y};
        sum += size * sin(at.x / size + time) * sin(at.y / size - 0.7f * time);
    }
    return sum;
}

__device__ float3 shade(float2 position, Image input, float time)
{
    const float2 at = position / input.height;
    const float here = eddies(at, time);
    const float2 slope = float2{eddies(at + float2{1e-3f, 0}, time) - here,
                                eddies(at + float2{0, 1e-3f}, time) - here} /
                         1e-3f;
    const float2 from = position - float2{slope.y, -slope.x - 1} * (rise * input.height);

    // The smoke is whatever the last result had beyond the scene. So the lamps give some off too,
    // as they move. Faint wisps are dropped, or everything would.
    const float3 smoke = max(input.previous.sample(from) - input.sample(from), 0) * fade - 0.002f;
    const float reach = (input.mouse_is_down ? 0.06f : 0.025f) * input.height;
    const float3 hue = 0.55f + 0.45f * cos(time + float3{0, 2, 4});
    const float3 puff = 2 * hue * smoothstep(reach, 0, distance(position, input.mouse));
    return input.sample(position) + max(max(smoke, 0), puff);
}
