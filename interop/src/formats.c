#include "formats.h"

#include "error.h"

#define INTEGER CU_TRSF_READ_AS_INTEGER

// With one, two and four channels.
#define FAMILY(bits, kind, cuda, flags)                                       \
    {VK_FORMAT_R##bits##_##kind, CU_AD_FORMAT_##cuda, 1, flags},              \
        {VK_FORMAT_R##bits##G##bits##_##kind, CU_AD_FORMAT_##cuda, 2, flags}, \
        {VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##kind, CU_AD_FORMAT_##cuda, 4, flags},

// clang-format off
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
    {VK_FORMAT_R8G8B8A8_SRGB,  CU_AD_FORMAT_UNSIGNED_INT8, 4, CU_TRSF_SRGB},
    {VK_FORMAT_B8G8R8A8_UNORM, CU_AD_FORMAT_UNSIGNED_INT8, 4, 0},
    {VK_FORMAT_B8G8R8A8_SRGB,  CU_AD_FORMAT_UNSIGNED_INT8, 4, CU_TRSF_SRGB},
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
    if (format >= VK_FORMAT_D16_UNORM && format <= VK_FORMAT_D32_SFLOAT_S8_UINT)
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "VkFormat %d is for depth or stencil, which CUDA cannot share; write the "
                          "values to R32_SFLOAT, or copy them to a shared buffer",
                          (int)format);
    return BATON_FAIL(
        context, BATON_ERROR_UNSUPPORTED,
        "VkFormat %d cannot be shared; use one with 1, 2 or 4 channels of equal size, "
        "such as R8G8B8A8_UNORM or R16G16B16A16_SFLOAT",
        (int)format);
}
