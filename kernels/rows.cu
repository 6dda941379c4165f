// Between an image and compact rows, for a pass that wants pointers.
#include "pixel.cuh"

constexpr int threads = ROWS_BLOCK_WIDTH * ROWS_BLOCK_HEIGHT;

// All of a thread's reads come before its writes, so that they are in flight together.
template <typename Texel, bool IsToRows> __device__ static void copy_column(const rows_params &p)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int top = (blockIdx.y * blockDim.y + threadIdx.y) * ROWS_PER_THREAD;
    if (!contains(p.image, x, top))
        return;
    const int offset = x * int(sizeof(Texel));
    const auto in_rows = [&](int y) -> Texel & {
        return reinterpret_cast<Texel *>(p.rows)[size_t(y) * p.image.size.width + x];
    };

    Texel texels[ROWS_PER_THREAD];
#pragma unroll
    for (int row = 0; row < ROWS_PER_THREAD; row++) {
        const int y = min(top + row, p.image.size.height - 1);
        texels[row] = IsToRows ? surf2Dread<Texel>(p.image.handle, offset, y) : in_rows(y);
    }
#pragma unroll
    for (int row = 0; row < ROWS_PER_THREAD && top + row < p.image.size.height; row++) {
        if (IsToRows)
            in_rows(top + row) = texels[row];
        else
            surf2Dwrite(texels[row], p.image.handle, offset, top + row);
    }
}

extern "C" __global__ void __launch_bounds__(threads) to_rows_of_4_bytes(const rows_params p)
{
    copy_column<uint32_t, true>(p);
}

extern "C" __global__ void __launch_bounds__(threads) to_rows_of_8_bytes(const rows_params p)
{
    copy_column<uint2, true>(p);
}

extern "C" __global__ void __launch_bounds__(threads) from_rows_of_8_bytes(const rows_params p)
{
    copy_column<uint2, false>(p);
}
