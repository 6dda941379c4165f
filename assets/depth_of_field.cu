// A lens that is focused on whatever is nearest round the mouse. The rest blurs into discs.
//
//     baton --kernel assets/depth_of_field.cu

constexpr float aperture = 0.03f; // Of the frame's height.
constexpr float widest = 0.014f;  // So is this, the largest disc's radius.
constexpr int taps = 160;

__device__ float3 shade(float2 position, Image input, float)
{
    float focus = 1000;
    for (int i = 0; i < 9; i++) {
        const float2 at = input.mouse + float2{i % 3 - 1.0f, i / 3 - 1.0f} * (0.06f * input.height);
        focus = min(focus, input.depth(at.x, at.y));
    }
    const auto disc_at = [&](float depth) {
        return min(aperture * abs(1 - focus / depth), widest) * input.height;
    };
    const float own_depth = input.depth(position.x, position.y);

    // The taps lie on a spiral. One counts if its own disc reaches here.
    float3 sum = input.sample(position);
    for (int i = 1; i < taps; i++) {
        const float radius = widest * input.height * sqrt(float(i) / taps);
        const float2 at = position + radius * float2{cos(2.4f * i), sin(2.4f * i)};
        const float depth = input.depth(at.x, at.y);
        // What is behind cannot spread over what is sharp.
        const float disc = min(disc_at(depth), depth > own_depth ? 2 * disc_at(own_depth) : 1e9f);
        sum += mix(sum / i, input.at(at.x, at.y), smoothstep(radius - 0.5f, radius + 0.5f, disc));
    }
    return sum / taps;
}
