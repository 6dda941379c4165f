// --kernel with the real NVRTC, on the stand-in CUDA driver, which loads a kernel but cannot run
// it.
#include "support/desktop.h"
#include "support/shell.h"

#define RENDER "baton render --size 8x8 "
#define SHADE "__device__ float3 shade(float2 position, Image input, float time)\n"

static void write_kernel(const char *path, const char *text)
{
    write_file(path, text, strlen(text));
}

TEST(the_shipped_kernels_compile_with_no_warning)
{
    assert_string_equal(assert_runs("for file in $BATON_ASSETS/*.cu; do " RENDER
                                    "--path copy --kernel $file || exit; done")
                            ->err,
                        "");
}

TEST(a_file_may_come_from_windows_and_bring_its_own_helpers)
{
    write_kernel("my effect \xc3\xa9.cu",
                 "\xef\xbb\xbf#include \"gain.cuh\"\r\n"
                 "float3 operator*(float3 a, float b) { return {a.x * b, a.y * b, a.z * b}; }\r\n"
                 "float dot(float3 a, float3 b) { return a.x * b.x; }\r\n" SHADE
                 "{ float3 c = input.sample(position / 2) * gain; c += dot(c, c); return 1 - c; }");
    write_kernel("gain.cuh", "constexpr float gain = 2;");
    assert_runs("mkdir -p elsewhere; cd elsewhere; " RENDER "--kernel ../my*.cu --timings t.csv");
    assert_runs("grep -q '\"kernel\": \"../my effect' elsewhere/t.run.json");
}

TEST(a_shaders_habits_compile)
{
    write_kernel("habits.cu", SHADE
                 "{\n"
                 "    static_assert(sizeof mix('a', 'b', time) == sizeof(float), \"a mix of whole "
                 "numbers is not one\");\n"
                 "    float2 uv = position / float2{input.width, input.height} - 0.5;\n"
                 "    uv *= mix(0, time, 0.5) + sin(time * M_PI) + abs(uv.x) + min(uv.y, 1.0f) + "
                 "floor(time);\n"
                 "    float3 c = pow(input.sample(fract(-uv) * input.size()), 2.2) * smoothstep(0, "
                 "1, length(uv));\n"
                 "    c -= max(cos(normalize(c)), 0) * clamp(time, 0, 1) * uint(luminance(c));\n"
                 "    return clamp(mix(c, abs(c), fract(time)), 0, 1);\n}");
    assert_string_equal(assert_runs(RENDER "--path copy --kernel habits.cu")->err, "");
    write_kernel(
        "habits.cu",
        "#include <cuda_fp16.h>\n" SHADE "{\n"
        "    const float3 n = input.normal(0, 0), c = input.previous.at(0, 0);\n"
        "    const float4 v = saturate(float4{1, 2, 3, 4} * mod(-1.0f, 4.0f) - step(2.0f, "
        "float4{1, 3}));\n"
        "    return lerp(exp(sqrt(c)), reflect(cross(n, c), n), v.w * float(half(time)));\n}");
    assert_string_equal(assert_runs(RENDER "--path copy --kernel habits.cu")->err, "");
}

// Every name that user_maths.cuh adds.
#define HELPERS                                                                             \
    "step distance mod sign fract clamp mix lerp saturate smoothstep dot length normalize " \
    "reflect cross luminance uint uint32_t M_PI"

TEST(a_files_own_names_come_before_the_helpers)
{
    write_kernel("shade.cuh", SHADE "{ return input.sample(position) * sum(); }");
    assert_string_equal(assert_runs("(printf 'constexpr float %%s = 1;\\n' " HELPERS
                                    "; echo 'float sum() { return'; "
                                    "printf '%%s + ' " HELPERS
                                    "; echo '0; }'; cat shade.cuh) > own.cu; " RENDER
                                    "--path copy --kernel own.cu")
                            ->err,
                        "");

    write_kernel("own.cuh", "__device__ float distance[2];\nstruct cross { float arm; };\n");
    write_kernel(
        "own.cu",
        "#include \"own.cuh\"\n"
        "const float step(0.5f);\n"
        "enum { mod };\n"
        "typedef int uint;\n"
        "struct lerp { float length; lerp(float l) : length(l) {} };\n"
        "namespace own { float dot(lerp l) { return l.length * dot(float2{}, float2{}); } }\n"
        "float arm_of(cross c) { return c.arm; }\n" SHADE "{\n"
        "    static_assert(uint(-1) < 0, \"the file's uint is not used\");\n"
        "    lerp l(baton::step(step, time) + distance[mod] + arm_of({1}));\n"
        "    return mix(input.sample(position), float3{}, sign(own::dot(l)) * "
        "length(position));\n}");
    assert_string_equal(assert_runs(RENDER "--path copy --kernel own.cu")->err, "");
}

TEST(a_name_of_the_files_own_hides_no_error)
{
    write_kernel("bad.cu", "const float step = 1;\n" SHADE "{ return {step * mix(time)}; }");
    const char *said = assert_exits(2, RENDER "--kernel bad.cu")->err;
    assert_contains(said, "baton: bad.cu(3): error: no instance of overloaded function \"mix\"");
    assert_null(strstr(said, "bad.cu(1)"));
}

TEST(an_error_names_the_file_and_line_and_writes_nothing)
{
    write_kernel("bad.cu", SHADE "{\n    return input.at(0, 0) * gian;\n}\n");
    assert_contains(assert_exits(2, RENDER "--kernel bad.cu -o bad.png")->err,
                    "baton: bad.cu(3): error: identifier \"gian\" is undefined");
    write_kernel("bad.cu", "float3 shaed(float2 position, Image input, float time) { return {}; }");
    assert_contains(assert_exits(2, RENDER "--kernel bad.cu -o bad.png")->err,
                    "bad.cu must define");
    assert_exits(1, "test -e bad.png");
}

TEST(only_paths_with_cuda_take_it)
{
    const char *run = RENDER "--kernel $BATON_ASSETS/edges.cu";
    assert_refusal(shell("%s --path cpu", run), 3, "no CUDA to run --kernel");
    assert_refusal(shell("CUDA_VISIBLE_DEVICES= %s", run), 3, "no path can run --kernel");
    assert_exits(3, "echo broken > bad.cu; baton --path cpu --size 8x8 --frames 1 --kernel bad.cu");
    assert_contains(assert_runs("%s --cycle 1 --frames 6", run)->out, "on the gl and copy paths");
}

TEST(a_window_waits_for_a_broken_kernel_and_follows_every_way_of_saving)
{
    write_kernel("live.cu", SHADE "{ return first; }");
    window_launch("--size 160x90 --kernel live.cu");
    window_await_message("live.cu(2): error: identifier \"first\"");

    write_kernel("live.cu", SHADE "{ return {}; }");
    window_await_message("reloaded live.cu");
    write_kernel("next.cu", SHADE "{\n return second; }");
    assert_runs("rm live.cu; sleep 0.3; mv next.cu live.cu");
    window_await_message("live.cu(3): error: identifier \"second\"");

    // The cpu path refuses a kernel, which shows that the last good one is still on.
    window_press("5");
    window_await_message("no CUDA to run --kernel");
    window_press("k 5 k");
    window_await_message("the cpu path cannot do that");
    write_kernel("live.cu", SHADE "{ return {1}; }");
    window_await_message("reloaded live.cu; K turns it on");
    free(window_quit());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shipped_kernels_compile_with_no_warning),
        cmocka_unit_test(a_file_may_come_from_windows_and_bring_its_own_helpers),
        cmocka_unit_test(a_shaders_habits_compile),
        cmocka_unit_test(a_files_own_names_come_before_the_helpers),
        cmocka_unit_test(a_name_of_the_files_own_hides_no_error),
        cmocka_unit_test(an_error_names_the_file_and_line_and_writes_nothing),
        cmocka_unit_test(only_paths_with_cuda_take_it),
        cmocka_unit_test_teardown(
            a_window_waits_for_a_broken_kernel_and_follows_every_way_of_saving, window_kill),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
