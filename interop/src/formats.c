#include "formats.h"

#include "error.h"

#define INTEGER CU_TRSF_READ_AS_INTEGER

// clang-format off
#define FORMAT(name, cuda, channels, flags) \
    {VK_FORMAT_##name, #name, CU_AD_FORMAT_##cuda, channels, flags},

// With one, two and four channels.
#define FAMILY(bits, kind, cuda, flags)                    \
    FORMAT(R##bits##_##kind, cuda, 1, flags)               \
    FORMAT(R##bits##G##bits##_##kind, cuda, 2, flags)      \
    FORMAT(R##bits##G##bits##B##bits##A##bits##_##kind, cuda, 4, flags)

static const baton_format formats[] = {
    FAMILY( 8, UNORM,  UNSIGNED_INT8,  0)
    FAMILY( 8, SNORM,  SIGNED_INT8,    0)
    FAMILY( 8, UINT,   UNSIGNED_INT8,  INTEGER)
    FAMILY( 8, SINT,   SIGNED_INT8,    INTEGER)
    FAMILY(16, UNORM,  UNSIGNED_INT16, 0)
    FAMILY(16, SNORM,  SIGNED_INT16,   0)
    FAMILY(16, UINT,   UNSIGNED_INT16, INTEGER)
    FAMILY(16, SINT,   SIGNED_INT16,   INTEGER)
    FAMILY(16, SFLOAT, HALF,           0)
    FAMILY(32, UINT,   UNSIGNED_INT32, INTEGER)
    FAMILY(32, SINT,   SIGNED_INT32,   INTEGER)
    FAMILY(32, SFLOAT, FLOAT,          0)
    FORMAT(R8G8B8A8_SRGB,            UNSIGNED_INT8,  4, CU_TRSF_SRGB)
    FORMAT(B8G8R8A8_UNORM,           UNSIGNED_INT8,  4, 0)
    FORMAT(B8G8R8A8_SRGB,            UNSIGNED_INT8,  4, CU_TRSF_SRGB)
    FORMAT(A8B8G8R8_UNORM_PACK32,    UNSIGNED_INT8,  4, 0)
    FORMAT(A8B8G8R8_SNORM_PACK32,    SIGNED_INT8,    4, 0)
    FORMAT(A8B8G8R8_UINT_PACK32,     UNSIGNED_INT8,  4, INTEGER)
    FORMAT(A8B8G8R8_SINT_PACK32,     SIGNED_INT8,    4, INTEGER)
    FORMAT(A8B8G8R8_SRGB_PACK32,     UNSIGNED_INT8,  4, CU_TRSF_SRGB)
    FORMAT(A2B10G10R10_UNORM_PACK32, UNSIGNED_INT32, 1, INTEGER)
    FORMAT(A2B10G10R10_UINT_PACK32,  UNSIGNED_INT32, 1, INTEGER)
    FORMAT(A2R10G10B10_UNORM_PACK32, UNSIGNED_INT32, 1, INTEGER)
    FORMAT(B10G11R11_UFLOAT_PACK32,  UNSIGNED_INT32, 1, INTEGER)
    // As ordinary arrays: the driver refuses CUDA_ARRAY3D_DEPTH_TEXTURE on Vulkan's memory.
    FORMAT(D16_UNORM,                UNSIGNED_INT16, 1, 0)
    FORMAT(D32_SFLOAT,               FLOAT,          1, 0)
};

#define USE_DEPTH "use D32_SFLOAT, or copy one aspect to a shared buffer"
#define USE_RGBA "use four channels, such as R8G8B8A8_UNORM or R16G16B16A16_SFLOAT"
#define RANGE(first, last) VK_FORMAT_##first, VK_FORMAT_##last
#define ONE(name) RANGE(name, name), #name

// A format is refused with the words of the first row whose range includes it.
static const struct refusal {
    VkFormat first, last;
    const char *words, *route;
} refusals[] = {
    {ONE(D24_UNORM_S8_UINT),   USE_DEPTH},
    {ONE(D32_SFLOAT_S8_UINT),  USE_DEPTH},
    {ONE(D16_UNORM_S8_UINT),   USE_DEPTH},
    {ONE(X8_D24_UNORM_PACK32), USE_DEPTH},
    {ONE(S8_UINT), "copy it to a shared buffer"},
    {ONE(E5B9G9R9_UFLOAT_PACK32), "copy it to an R32_UINT image"},
    {RANGE(R8G8B8_UNORM, B8G8R8_SRGB),        "three channels of 8 bits",  USE_RGBA},
    {RANGE(R16G16B16_UNORM, R16G16B16_SFLOAT), "three channels of 16 bits", USE_RGBA},
    {RANGE(R32G32B32_UINT, R32G32B32_SFLOAT), "three channels of 32 bits", USE_RGBA},
    {RANGE(R4G4_UNORM_PACK8, A1R5G5B5_UNORM_PACK16), "channels of under 8 bits",
     "blit it to an R8G8B8A8_UNORM image"},
    {RANGE(R64_UINT, R64G64B64A64_SFLOAT), "channels of 64 bits", "copy it to a shared buffer"},
    {RANGE(BC1_RGB_UNORM_BLOCK, ASTC_12x12_SRGB_BLOCK), "compressed blocks",
     "blit it to an uncompressed image, or copy its blocks to a shared buffer"},
    {RANGE(G8_B8R8_2PLANE_420_UNORM, G8_B8R8_2PLANE_420_UNORM), "NV12",
     "copy its planes to an R8_UNORM and an R8G8_UNORM image"},
    {RANGE(G8B8G8R8_422_UNORM, G16_B16_R16_3PLANE_444_UNORM), "YCbCr, or padded channels",
     "copy each plane to an image of its own, such as R8_UNORM or R16G16_UNORM"},
    {RANGE(R8_UNORM, R16G16B16A16_SFLOAT), "scaled, signed or reordered integers",
     "copy it to a UINT image with texels of the same size"},
    {RANGE(UNDEFINED, MAX_ENUM), "a format that this release does not know",
     "copy it to a shared buffer"},
};
// clang-format on

baton_result baton_format_find(const baton_context *context, VkFormat format, baton_format *out)
{
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (formats[i].vulkan == format) {
            *out = formats[i];
            return BATON_OK;
        }
    }
    const struct refusal *row = refusals;
    while (row->first != VK_FORMAT_UNDEFINED && (format < row->first || format > row->last))
        row++;
    return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED, "VkFormat %d (%s) cannot be shared: %s",
                      (int)format, row->words, row->route);
}
