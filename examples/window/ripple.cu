extern "C" __global__ void ripple(cudaTextureObject_t scene, cudaSurfaceObject_t output, int width,
                                  int height, float time)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    // A texture takes coordinates from 0 to 1, and gives filtered floats.
    const float u = (x + 0.5f) / width;
    const float v = (y + 0.5f) / height;
    const float4 colour = tex2D<float4>(scene, u + 0.02f * sinf(30 * v + 4 * time), v);

    // A surface takes the texel's own bytes, and its x counts bytes too.
    const uchar4 texel =
        make_uchar4(colour.x * 255 + 0.5f, colour.y * 255 + 0.5f, colour.z * 255 + 0.5f, 255);
    surf2Dwrite(texel, output, x * sizeof texel, y);
}
