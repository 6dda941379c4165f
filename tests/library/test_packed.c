#include <baton/packed.h>

#include "support/test.h"

TEST(small_floats_are_as_vulkan_defines_them)
{
    // Red is 1, green is 0.75, and blue is the largest that 10 bits hold.
    const unsigned texel = 15u << 6 | (14u << 6 | 32) << 11 | (30u << 5 | 31) << 22;
    const float4 colour = baton_unpack_b10g11r11(texel);
    assert_true(colour.x == 1 && colour.y == 0.75f && colour.z == 64512 && colour.w == 1);
    assert_int_equal(baton_pack_b10g11r11((float4){1, 0.75f, INFINITY, 0}), texel);
    assert_int_equal(baton_pack_b10g11r11((float4){-1, NAN, 1e-20f, 0}), 0);
    assert_near(baton_unpack_small_float(1, 6), 0x1p-20, 0);
    assert_true(isinf(baton_unpack_small_float(31 << 6, 6)) &&
                isnan(baton_unpack_small_float(2047, 6)));
}

TEST(packing_finds_the_nearest_value)
{
    for (int bits = 5; bits <= 6; bits++) {
        for (unsigned i = 0; i + 1 < 31u << bits; i++) {
            const float low = baton_unpack_small_float(i, bits);
            const float step = baton_unpack_small_float(i + 1, bits) - low;
            assert_int_equal(baton_pack_small_float(low + 0.49f * step, bits), i);
            assert_int_equal(baton_pack_small_float(low + 0.51f * step, bits), i + 1);
        }
    }
    assert_int_equal(baton_pack_a2b10g10r10((float4){2, 0.25f, -1, 0.7f}),
                     1023 | 256 << 10 | 2u << 30);
    for (uint32_t seed = 1, i = 0; i < 10000; i++) {
        const uint32_t texel = next_random(&seed);
        assert_int_equal(baton_pack_a2b10g10r10(baton_unpack_a2b10g10r10(texel)), texel);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_floats_are_as_vulkan_defines_them),
        cmocka_unit_test(packing_finds_the_nearest_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
