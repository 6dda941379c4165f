// Transparency. A filter that weighs by alpha is filter(colour * weight) / filter(weight), so the
// blurs and the bloom run twice between these kernels, and an opaque frame pays nothing for it.
#include "pixel.cuh"

constexpr int threads = ALPHA_BLOCK_WIDTH * ALPHA_BLOCK_HEIGHT;

template <typename Visit> __device__ static void for_own_pixel(const alpha_params &p, Visit visit)
{
    take_turn();
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (contains(p.image, x, y))
        visit(x, y);
}

// Gives each pixel of the weights its weight as a grey, and its alpha. A weight is a whole number
// of 255ths, as a stamped pixel has room for no more. In the image, it clears the colours that
// alpha hides, and turns a stamp into the alpha that the output is to have.
extern "C" __global__ void __launch_bounds__(threads) take_weights(const alpha_params p)
{
    for_own_pixel(p, [&](int x, int y) {
        const Packed stored = load_packed(p.image, x, y);
        const float4 pixel = unpacked(stored);
        const uint32_t bits = stored.y >> 16;
        const bool is_stamped = bits & STAMPED_ALPHA_BIT;
        const float alpha = is_stamped ? (bits & 0xff) / 255.f : __saturatef(pixel.w);
        const float weight = p.is_premultiplied ? 1 : rintf(alpha * 255) / 255;
        store(p.weights, x, y, packed(with_alpha(grey(weight), alpha)));
        store(p.image, x, y,
              packed(with_alpha(p.is_premultiplied || alpha > 0 ? rgb(pixel) : grey(0),
                                is_stamped ? (bits >> 8 & 0x7f) / 255.f : pixel.w)));
    });
}

extern "C" __global__ void __launch_bounds__(threads) premultiply(const alpha_params p)
{
    for_own_pixel(p, [&](int x, int y) {
        const float4 pixel = load(p.image, x, y);
        store(p.target, x, y,
              packed_light(sanitised(rgb(pixel)) * weight_at(p.weights, x, y), pixel.w));
    });
}

extern "C" __global__ void __launch_bounds__(threads) unpremultiply(const alpha_params p)
{
    for_own_pixel(p, [&](int x, int y) {
        const float4 pixel = load(p.image, x, y);
        const float weight = weight_at(p.weights, x, y);
        store(p.image, x, y, packed_light(rgb(pixel) * (weight > 0 ? 1 / weight : 0), pixel.w));
    });
}

// Blacks out the output where alpha is 0, so that a PNG does not carry what filters spread there.
extern "C" __global__ void __launch_bounds__(threads) clear_hidden(const alpha_params p)
{
    for_own_pixel(p, [&](int x, int y) {
        const int offset = x * int(sizeof(uint32_t));
        if (weight_at(p.weights, x, y) == 0)
            surf2Dwrite(surf2Dread<uint32_t>(p.image.handle, offset, y) & 0xff000000,
                        p.image.handle, offset, y);
    });
}
