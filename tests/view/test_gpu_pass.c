// A view's pass.
#include "view/views.h"

enum {
    WIDTH = 67,
    HEIGHT = 35,
};

struct painter {
    uint16_t colours[HEIGHT][WIDTH][4];
    int error;
    baton_view *view;
    baton_view_result result_within;
    baton_view_frame last;
};

static uint8_t pattern(int x, int y, uint64_t frame)
{
    return (uint8_t)(3 * x + 7 * y + (int)frame);
}

static int paint_red(const baton_view_frame *frame, void *user)
{
    struct painter *painter = user;
    painter->last = *frame;
    if (painter->view)
        painter->result_within = baton_view_render(painter->view, NULL);
    if (painter->error ||
        fetch(frame, painter->colours, frame->color.pointer, sizeof painter->colours))
        return painter->error;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        painter->colours[i / WIDTH][i % WIDTH][0] =
            half_from_float(srgb_decode((float)pattern(i % WIDTH, i / WIDTH, frame->number) / 255));
    if (frame->device >= 0)
        return CU(cuMemcpyHtoDAsync, (CUdeviceptr)frame->color.pointer, painter->colours,
                  sizeof painter->colours, frame->stream);
    memcpy(frame->color.pointer, painter->colours, sizeof painter->colours);
    return 0;
}

static struct painter painter;
static const baton_view_pass painting = {paint_red, &painter, .pointers = BATON_VIEW_COLOR,
                                         .run_on_host = paint_red};

static void assert_painted(baton_view *view, uint64_t frame)
{
    const struct image image = read_view(view);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        assert_int_equal(image.rgba[4 * (size_t)i], pattern(i % WIDTH, i / WIDTH, frame));
    assert_true(image_pixel(image, 0, 0)[2] > 20); // The sky's blue is still there.
}

TEST(a_pass_changes_the_frame_and_an_error_ends_only_its_own)
{
    FOR_EACH_PATH (path) {
        baton_view *view = open_view(*path, WIDTH, HEIGHT);
        for (int i = 0; i < 5; i++)
            assert_view(baton_view_render(view, &painting));
        assert_painted(view, 4);
        assert_near(painter.last.time, 4.0 / 60, 1e-9);
        assert_true(!painter.last.depth.surface && !painter.last.depth.pointer);
        assert_true((painter.last.color.surface && painter.last.color.texture) ==
                    (path != view_paths));

        painter.error = 7;
        assert_view_error(baton_view_render(view, &painting), BATON_VIEW_PASS_FAILED, "returned 7");
        painter.error = 0;
        painter.view = view;
        assert_view(baton_view_render(view, &painting));
        painter.view = NULL;
        assert_int_equal(painter.result_within, BATON_VIEW_INVALID_ARGUMENT);
        assert_painted(view, 6);
        assert_string_equal(baton_view_get_state(view).path, *path);
        assert_view(baton_view_close(&view));
    }
}

TEST(views_on_every_path_take_turns)
{
    static const char *const paths[] = {"gl", "vulkan", "gl", "vulkan", "copy", "cpu"};
    const size_t count = COUNT_OF(paths);
    baton_view *views[COUNT_OF(paths)];
    for (size_t i = 0; i < count; i++)
        views[i] = open_view(paths[i], WIDTH, HEIGHT);
    for (size_t i = 0; i < 3 * count; i++)
        assert_view(baton_view_render(views[i % count], &painting));
    for (size_t i = 0; i < count; i++) {
        assert_painted(views[i], 2);
        assert_view(baton_view_close(&views[i]));
    }
}

TEST(a_pass_gets_a_path_that_it_can_run_on_or_the_reason)
{
    baton_view *view = open_view("inline", WIDTH, HEIGHT);
    assert_view_error(baton_view_render(view, &painting), BATON_VIEW_UNAVAILABLE,
                      "the inline path cannot do that: it has no CUDA stream to run a pass on");
    assert_view(baton_view_render(view, NULL));
    assert_view(baton_view_close(&view));

    view = open_view("cpu", WIDTH, HEIGHT);
    assert_view(baton_view_render(view, &painting));
    assert_view_error(baton_view_render(view, &(baton_view_pass){.run = paint_red}),
                      BATON_VIEW_UNAVAILABLE, "no CUDA");
    assert_painted(view, 0); // The last frame is still there.
    assert_view(baton_view_close(&view));

    view = open_view(NULL, WIDTH, HEIGHT);
    assert_view(
        baton_view_render(view, &(baton_view_pass){.user = &painter, .run_on_host = paint_red}));
    assert_string_equal(baton_view_get_state(view).path, "cpu");
    assert_painted(view, 0);
    assert_view(baton_view_close(&view));

    const struct settings graph = {.pass.on_cuda = true, .sharing.graph = true, .in_flight = 2};
    assert_int_equal(settings_check(&graph), STATUS_BAD_INPUT);
    assert_contains(failure_take(), "a pass cannot run in a graph");
}

TEST(the_pass_is_a_stage_of_the_timings_and_the_trace)
{
    FOR_EACH_PATH (path) {
        const baton_view_params params = {WIDTH,
                                          HEIGHT,
                                          BATON_VIEW_HEADLESS,
                                          .path = *path,
                                          .timings = "t.csv",
                                          .trace = "t.json"};
        baton_view *view = NULL;
        assert_view(baton_view_open(&params, &view));
        for (int i = 0; i < 6; i++)
            assert_view(baton_view_render(view, i < 2 ? NULL : &painting));
        assert_view(baton_view_save(view, "frame.png"));
        assert_view(baton_view_close(&view));
        assert_string_equal(assert_runs("awk -F, '{ printf \"%%s \", NR == 1 ? $NF : $NF == \"\" ? "
                                        "\"-\" : ($NF > 0) }' t.csv")
                                ->out,
                            "pass_us - - 1 1 1 1 ");
        assert_string_equal(assert_runs("grep -c '\"name\": *\"pass\"' t.json")->out, "4\n");
        const struct image saved = image_load("frame.png");
        assert_int_equal(saved.width, WIDTH);
        free(saved.rgba);
    }
}

TEST(bad_params_are_named)
{
    static const struct {
        baton_view_params params;
        const char *cause;
    } cases[] = {
        {{.width = 8}, "8x0"},
        {{20000, 8, .flags = 0}, "20000x8"},
        {{.path = "metal"}, "vulkan, gl, inline, copy, cpu"},
        {{.in_flight = 9}, "in_flight"},
        {{.flags = 1 << 20}, "0x100000"},
        {{.reserved = {1}}, "reserved"},
        {{.flags = BATON_VIEW_HEADLESS, .timings = "t.txt"}, ".csv"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        baton_view *view = NULL;
        assert_view_error(baton_view_open(&cases[i].params, &view), BATON_VIEW_INVALID_ARGUMENT,
                          cases[i].cause);
        assert_null(view);
        assert_view_error(baton_view_render(view, NULL), BATON_VIEW_INVALID_ARGUMENT, "NULL");
    }
}

#define FRAME_COUNT 20

static int count_calls(const baton_view_frame *frame, void *count)
{
    return frame->number != (*(uint64_t *)count)++;
}

TEST(no_frame_through_a_pointer_is_stale)
{
    for (int i = 0; i < 2; i++) {
        const baton_view_params params = {64, 64, BATON_VIEW_HEADLESS | BATON_VIEW_VERIFY,
                                          .path = i == 0 ? "vulkan" : "gl", .in_flight = 8};
        uint64_t calls = 0;
        baton_view *view = NULL;
        assert_view(baton_view_open(&params, &view));
        for (int frame = 0; frame < FRAME_COUNT; frame++)
            assert_view(baton_view_render(
                view, &(baton_view_pass){count_calls, &calls, .pointers = BATON_VIEW_COLOR}));
        assert_view(baton_view_close(&view));
        assert_int_equal(calls, FRAME_COUNT);
    }
}

int main(void)
{
    skip_all_without_gpu();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pass_changes_the_frame_and_an_error_ends_only_its_own),
        cmocka_unit_test(views_on_every_path_take_turns),
        cmocka_unit_test(a_pass_gets_a_path_that_it_can_run_on_or_the_reason),
        cmocka_unit_test(the_pass_is_a_stage_of_the_timings_and_the_trace),
        cmocka_unit_test(bad_params_are_named),
        cmocka_unit_test(no_frame_through_a_pointer_is_stale),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
