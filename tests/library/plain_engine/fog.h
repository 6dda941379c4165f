// The CUDA pass. It tints what is far away, and turns the depths round, so that a later depth test
// shows whether Vulkan sees what a kernel wrote. The test does the same on the host.
#pragma once

#include <stdbool.h>

#include <baton/baton.h>
#include <baton/packed.h>

#include "settings.h"

#ifdef __cplusplus
extern "C"
#endif
    bool
    launch_fog(CUsurfObject colour, CUsurfObject depth, struct settings settings);

BATON_PACKED_FUNCTION unsigned fog_tint(VkFormat format, unsigned texel)
{
    const bool is_float = format == VK_FORMAT_B10G11R11_UFLOAT_PACK32;
    if (!is_float && format != VK_FORMAT_A2B10G10R10_UNORM_PACK32)
        return texel >> 1 & 0x7f7f7f7f;
    // Red and green change places, so rounding has nothing to dispute.
    const float4 old = is_float ? baton_unpack_b10g11r11(texel) : baton_unpack_a2b10g10r10(texel);
    const float4 colour = {old.y, old.x, 0, old.w};
    return is_float ? baton_pack_b10g11r11(colour) : baton_pack_a2b10g10r10(colour);
}
