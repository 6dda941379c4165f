// Each example checks its own result. Here they also run under the validation layer.
#include "hardware/gpu_test.h"

static void check_example(const char *command, const char *verdict)
{
    const struct outcome *outcome = assert_runs(VALIDATED "timeout 60 %s", command);
    print_message("%s", outcome->out);
    assert_contains(outcome->out, verdict);
    assert_null(strstr(outcome->out, "Validation"));
}

TEST(minimal_raw_and_gl_minimal_get_every_byte_right)
{
    check_example("minimal", "every byte is right");
    check_example("raw", "every byte is right");
    check_example("gl_minimal", "every byte is right");
}

TEST(inline_and_vma_get_every_byte_right)
{
    check_example("inline", "every byte is right");
    check_example("vma", "every byte is right");
}

TEST(the_window_examples_frames_ripple_through_resizes)
{
    check_example("window_frames_headless", "every frame is right");
}

TEST(denoise_denoises_at_both_sizes)
{
    check_example("denoise", "at 515x401");
}

TEST(vertex_buffer_draws_from_either_apis_memory)
{
    check_example("vertex_buffer", "in Vulkan's memory");
    check_example("vertex_buffer --cuda-memory", "in CUDA's memory");
}

// The pipe stays open, and so the command goes on, until both processes have ended.
static void check_kill(int field, const char *last_words)
{
    assert_contains(
        assert_runs("timeout 30 sh -c 'two_processes 1000000000 2>&1; echo status $?' | "
                    "{ read -r line; sleep 3; kill -KILL $(echo $line | tr -d , | cut -d' ' -f%d); "
                    "timeout 5 cat; }",
                    field)
            ->out,
        last_words);
}

TEST(one_way_runs_on_every_kind_of_queue)
{
    check_example("one_way", "transfer queue: ");
}

TEST(two_processes_agree_and_each_outlives_the_other)
{
    check_example("two_processes", "all 100 frames are right");
    check_kill(4, "the CUDA process has ended, because the Vulkan process is gone");
    check_kill(9, "the Vulkan process has ended, because the CUDA process is gone\nstatus 1");
}

TEST(the_glare_is_a_direct_convolutions)
{
    check_example("glare_check", "at 700x3");
}

int main(void)
{
    skip_all_without_gpu();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(minimal_raw_and_gl_minimal_get_every_byte_right),
        cmocka_unit_test(inline_and_vma_get_every_byte_right),
        cmocka_unit_test(the_window_examples_frames_ripple_through_resizes),
        cmocka_unit_test(denoise_denoises_at_both_sizes),
        cmocka_unit_test(vertex_buffer_draws_from_either_apis_memory),
        cmocka_unit_test(one_way_runs_on_every_kind_of_queue),
        cmocka_unit_test(two_processes_agree_and_each_outlives_the_other),
        cmocka_unit_test(the_glare_is_a_direct_convolutions),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
