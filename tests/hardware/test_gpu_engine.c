// A Vulkan 1.1 engine with a CUDA pass over what it has rendered, against the same engine without
// one, and that pass's work done on the host.
#include "hardware/gpu_test.h"
#include "library/plain_engine/fog.h"
#include "library/plain_engine/frames.h"

static void check_frame(struct settings settings)
{
    const size_t count = (size_t)settings.size.width * settings.size.height;
    const bool is_short = settings.depth == VK_FORMAT_D16_UNORM;
    const float pane = settings.pane_depth;
    uint32_t *with_cuda = run_engine("engine_with_cuda", settings);
    settings.pane_depth = 1;
    uint32_t *plain = run_engine("plain_engine", settings);

    size_t far = 0, covered = 0;
    for (size_t i = 0; i < count; i++) {
        const float before =
            is_short ? (float)((uint16_t *)&plain[count])[i] : ((float *)&plain[count])[i];
        const float after =
            is_short ? (float)((uint16_t *)&with_cuda[count])[i] : ((float *)&with_cuda[count])[i];
        const float furthest = is_short ? 65535 : 1;
        const float pane_at = is_short ? rintf(pane * furthest) : pane;
        const bool is_far = before > furthest / 2;
        const bool is_covered = pane < 1 && pane_at < furthest - before;
        assert_near(after, is_covered ? pane_at : furthest - before, 0);
        assert_int_equal(with_cuda[i], is_covered ? 0
                                       : is_far   ? fog_tint(settings.colour, plain[i])
                                                  : plain[i]);
        far += is_far;
        covered += is_covered;
    }
    assert_in_range(far, count / 10, count * 9 / 10);
    assert_true(pane == 1 || covered > count / 20);
    free(with_cuda);
    free(plain);
}

TEST(a_kernel_reads_and_writes_colour_and_depth_exactly)
{
    static const struct settings cases[] = {
        {1, {515, 201}, VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_D32_SFLOAT, 1},
        {1, {1921, 1081}, VK_FORMAT_B10G11R11_UFLOAT_PACK32, VK_FORMAT_D16_UNORM, 0.6f},
        {2, {1921, 1081}, VK_FORMAT_A2B10G10R10_UNORM_PACK32, VK_FORMAT_D32_SFLOAT, 0.6f},
        {2, {131, 77}, VK_FORMAT_A8B8G8R8_SRGB_PACK32, VK_FORMAT_D16_UNORM, 1},
        {3, {515, 201}, VK_FORMAT_B10G11R11_UFLOAT_PACK32, VK_FORMAT_D32_SFLOAT, 0.6f},
        {3, {1024, 512}, VK_FORMAT_A2B10G10R10_UNORM_PACK32, VK_FORMAT_D16_UNORM, 0.6f},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_frame(cases[i]);
}

int main(void)
{
    skip_all_without_gpu();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_reads_and_writes_colour_and_depth_exactly)};
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
