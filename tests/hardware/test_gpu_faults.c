// A user's kernel that writes to no memory. The run must end within 5 seconds of that.
//
// It is skipped unless $BATON_MAY_FAULT is set, since a fault can leave a GPU unable to draw. On
// an H100, inline misses the 5 seconds, so it comes last. See docs/troubleshooting.md.
#include "base/clock.h"
#include "hardware/gpu_test.h"
#include "support/captures.h"

#define RUN "baton render scene.hdr --kernel fault.cu --timings t.csv --path %s --frames %d"

static bool names_the_fault(const char *message, const char *path)
{
    if (strcmp(path, "inline") == 0) // It has no CUDA context to ask.
        return strstr(message, " failed: ") || strstr(message, "faulted");
    return strstr(message, " failed: CUDA_ERROR_ILLEGAL_ADDRESS");
}

static double seconds_for(int status, const char *path, int frames)
{
    const double started_at = clock_us();
    const struct outcome *outcome = assert_exits(status, RUN, path, frames);
    print_message("%s", outcome->err);
    assert_true(status == 0 || names_the_fault(outcome->err, path));
    return (clock_us() - started_at) / 1e6;
}

TEST(a_faulting_kernel_ends_the_run_and_the_timings_are_kept)
{
    static const char kernel[] =
        "__device__ float3 shade(float2 position, Image input, float time) {\n"
        "    if (time > 0.49f) // From frame 30.\n"
        "        *(volatile int *)8 = 1;\n"
        "    return input.sample(position);\n"
        "}\n";
    static const char *const paths[] = {"vulkan", "vulkan --graph", "copy", "gl", "inline"};
    write_file("fault.cu", kernel, strlen(kernel));
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const double healthy = seconds_for(0, paths[i], 30);
        assert_runs("rm t.csv");
        const double faulty = seconds_for(1, paths[i], 60);
        print_message("%s: %.1f s with the fault, and %.1f s to stop just short of it\n", paths[i],
                      faulty, healthy);
        assert_true(faulty - healthy < 5);
        assert_in_range(csv_rows("t.csv"), 27, 30);
    }
}

int main(void)
{
    skip_all_without_gpu();
    if (!getenv("BATON_MAY_FAULT")) {
        puts("skipped: BATON_MAY_FAULT is not set");
        return 77;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_faulting_kernel_ends_the_run_and_the_timings_are_kept),
    };
    return cmocka_run_group_tests(tests, write_pictures, leave_scratch_folder);
}
