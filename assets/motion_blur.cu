// Smears each surface along its motion. Drag the camera to see it best.
//
//     baton --kernel assets/motion_blur.cu

constexpr float shutter = 6; // In frames: far longer than a real one, so that it shows.
constexpr int taps = 24;

__device__ float3 shade(float2 position, Image input, float)
{
    // A moving thing covers its still neighbours too, so the fastest motion nearby is taken.
    float2 motion = {};
    for (int i = 0; i < 25; i++) {
        const float2 at = position + float2{i % 5 - 2, i / 5 - 2} * (input.height / 150.0f);
        const float2 there = input.motion(at.x, at.y);
        motion = length(there) > length(motion) ? there : motion;
    }

    const float3 own = input.sample(position);
    const float own_speed = length(input.motion(position.x, position.y));
    float3 sum = {};
    for (int i = 0; i < taps; i++) {
        const float share = (i + 0.5f) / taps - 0.5f;
        const float2 at = position + motion * (shutter * share);
        // The tap counts if it, or this pixel, moves far enough for the two to meet.
        const float speed = max(length(input.motion(at.x, at.y)), own_speed);
        sum += speed >= 2 * abs(share) * length(motion) ? input.sample(at) : own;
    }
    return sum / taps;
}
