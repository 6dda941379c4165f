// Reads one texel through a texture, in each way that an image can be shaped, and through a
// surface.

extern "C" __global__ void flat(cudaTextureObject_t texture, float level, int, float4 *out)
{
    *out = tex2DLod<float4>(texture, 0.5f, 0.5f, level);
}

extern "C" __global__ void layered(cudaTextureObject_t texture, float level, int layer, float4 *out)
{
    *out = tex2DLayeredLod<float4>(texture, 0.5f, 0.5f, layer, level);
}

// Faces go +x, -x, +y, -y, +z, -z.
extern "C" __global__ void cube(cudaTextureObject_t texture, float level, int face, float4 *out)
{
    const auto along = [&](int axis) { return face / 2 != axis ? 0.0f : face % 2 ? -1.0f : 1.0f; };
    *out = texCubemapLod<float4>(texture, along(0), along(1), along(2), level);
}

extern "C" __global__ void integers(cudaTextureObject_t texture, float level, int, float4 *out)
{
    const int4 texel = tex2DLod<int4>(texture, 0.5f, 0.5f, level);
    *out = make_float4(texel.x, texel.y, texel.z, texel.w);
}

extern "C" __global__ void bytes(cudaSurfaceObject_t surface, float, int, float4 *out)
{
    const uchar4 texel = surf2Dread<uchar4>(surface, 0, 0);
    *out = make_float4(texel.x, texel.y, texel.z, texel.w);
}

// The texture has four slices.
extern "C" __global__ void solid(cudaTextureObject_t texture, float, int slice, float4 *out)
{
    *out = tex3DLod<float4>(texture, 0.5f, 0.5f, (slice + 0.5f) / 4, 0);
}

extern "C" __global__ void exchange(cudaSurfaceObject_t surface, float, int number, float4 *out)
{
    *out = surf2Dread<float4>(surface, 0, 0, cudaBoundaryModeZero);
    surf2Dwrite(make_float4(-number, 0, 0, 0), surface, 0, 0, cudaBoundaryModeZero);
}
