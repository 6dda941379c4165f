// The arithmetic behind the report and the trace, on known data.
#include "commands/bench/pixels.h"
#include "gpu/clock_link.h"
#include "measure/report/charts.h"
#include "measure/results/finding.h"
#include "support/test.h"

#define RESOLUTION 0.0005

static struct distribution times;

static void assert_percentile(unsigned percent, double expected)
{
    assert_near(distribution_percentile(&times, percent), expected, RESOLUTION * expected);
}

TEST(percentiles_go_by_nearest_rank)
{
    memset(&times, 0, sizeof times);
    assert_true(isnan(distribution_percentile(&times, 50)));
    distribution_add(&times, 35);
    assert_near(distribution_percentile(&times, 50), 35, 0);
    assert_near(distribution_percentile(&times, 99), 35, 0);

    static const double more[] = {50, 15, 40, 20};
    for (size_t i = 0; i < COUNT_OF(more); i++)
        distribution_add(&times, more[i]);
    assert_percentile(5, 15);
    assert_percentile(30, 20);
    assert_percentile(40, 20);
    assert_percentile(41, 35);
    assert_percentile(50, 35);
    assert_percentile(95, 50);
}

TEST(a_million_times_keep_their_percentiles)
{
    memset(&times, 0, sizeof times);
    for (uint64_t i = 0; i < 1000000; i++)
        distribution_add(&times, (double)(i * 7919 % 1000000 + 1)); // Each once, out of order.
    for (unsigned percent = 1; percent < 100; percent++)
        assert_percentile(percent, percent * 1e4);
    assert_near(distribution_percentile(&times, 100), 1e6, 0);
    assert_near(distribution_count_below(&times, 123456.5), 123456, 2);
}

TEST(one_slow_frame_in_a_hundred_is_the_worst_and_not_p99)
{
    memset(&times, 0, sizeof times);
    for (int i = 0; i < 99; i++)
        distribution_add(&times, 400);
    distribution_add(&times, 1e12);
    assert_percentile(99, 400);
    assert_near(distribution_percentile(&times, 100), 1e12, 0);
    distribution_add(&times, 9000);
    assert_percentile(99, 9000);
}

static struct frame_record frame_of(enum path_id path, double frame_us)
{
    static uint64_t number;
    static const struct picture picture;
    return (struct frame_record){
        .number = number++,
        .settings = {path, .size = {64, 36}, .picture = &picture, .in_flight = 2},
        .times = {frame_us, .render = 20, .post = 50, .present = 10, .render_to_present = 390},
        .timeline = UNMEASURED_TIMELINE,
    };
}

static void add_frames(struct results *results, struct frame_record record, int count)
{
    for (int i = 0; i < count; i++, record.number++)
        assert_ok(results_add(results, &record));
}

TEST(a_series_leaves_out_pauses_and_keeps_spikes)
{
    static struct results results;
    struct frame_record record = frame_of(PATH_GL, 1e6);
    record.is_off_pace = true;
    add_frames(&results, record, 1);
    add_frames(&results, frame_of(PATH_GL, 100), 7500);
    add_frames(&results, frame_of(PATH_GL, 10100), 1);
    add_frames(&results, frame_of(PATH_GL, 100), 2499);

    const struct series *series = results.groups->series[PATH_GL];
    assert_int_equal(series->frame_count, 10001);
    assert_near(series_mean(series, MEASURE_FRAME), 101, 1e-9);
    assert_near(series_mean(series, MEASURE_HANDOFF), 340, 1e-9);
    assert_true(isnan(series_mean(series, MEASURE_LATENCY)));
    for (int i = 0; i < 10000 / 64; i++) {
        assert_int_equal(series->trend[i].count, 64);
        assert_near(series->trend[i].most, i == 7500 / 64 ? 10100 : 100, 0);
    }
    assert_int_equal(series->sample_count, 3);
    assert_int_equal(series->sample[2].number, series->sample[0].number + 2);
    assert_true(series->sampled_at > 5000);
    results_free(&results);
}

TEST(spread_is_half_the_range_of_the_rounds)
{
    static struct results results;
    for (uint32_t round = 1; round <= 3; round++) {
        struct frame_record record = frame_of(PATH_GL, 80 + 10 * round);
        record.round = round;
        add_frames(&results, record, (int)round);
    }
    assert_near(tally_spread(series_rounds(results.groups->series[PATH_GL])), 10, 1e-9);
    results_free(&results);
}

TEST(brief_groups_make_way_for_new_ones)
{
    static struct results results = {.most_groups = 3};
    add_frames(&results, frame_of(PATH_GL, 100), 50);
    for (uint32_t width = 100; width < 200; width++) {
        struct frame_record record = frame_of(PATH_GL, 100);
        record.settings.size.width = width;
        add_frames(&results, record, 1);
    }
    assert_int_equal(results.frames_dropped, 98);
    assert_int_equal(results_lead(&results)->conditions.size.width, 64);
    results_free(&results);
}

TEST(the_finding_follows_the_data)
{
    static struct results results;
    add_frames(&results, frame_of(PATH_VULKAN, 450), 10);
    assert_contains(results_finding(&results).headline,
                    "vulkan path takes 450 µs a frame, and its costliest stage is the hand-off");
    results_free(&results);
    add_frames(&results, frame_of(PATH_COPY, 100), 10); // Most of its hand-off is queueing.
    assert_contains(results_finding(&results).headline, "costliest stage is the effects");
    results_free(&results);

    add_frames(&results, frame_of(PATH_VULKAN, 450), 10);
    add_frames(&results, frame_of(PATH_GL, 455), 10);
    assert_contains(results_finding(&results).headline, "vulkan and gl are level");
    assert_contains(results_finding(&results).notes, "no faster than OpenGL");
    add_frames(&results, frame_of(PATH_GL, 600), 11);
    assert_contains(results_finding(&results).headline, "33% above the frame rate of gl");
    assert_contains(results_finding(&results).notes, "is faster than OpenGL");

    add_frames(&results, frame_of(PATH_SHADER, 50), 10);
    add_frames(&results, frame_of(PATH_INLINE, 150), 10);
    assert_contains(results_finding(&results).headline,
                    "inline is fastest, at 150 µs a frame: 3.0 times the frame rate of vulkan");
    assert_contains(results_finding(&results).notes, "experimental");
    results_free(&results);
}

// The display gives every path the same frame time, or by chance a shorter one to the slower path.
static void add_paced_frames(struct results *results, struct settings pace, enum path_id path,
                             double handoff_us)
{
    struct frame_record record = frame_of(path, path == PATH_GL ? 49900 : 50000);
    record.settings.vsync = pace.vsync;
    record.settings.sharing = pace.sharing;
    record.times.render_to_present = record.times.post + handoff_us;
    add_frames(results, record, 10);
}

TEST(paced_frames_are_compared_by_their_stages)
{
    static struct results results;
    const struct settings paces[] = {{.vsync = true}, {.sharing.fps = 20}};
    for (size_t i = 0; i < COUNT_OF(paces); i++) {
        add_paced_frames(&results, paces[i], PATH_VULKAN, 4000);
        assert_contains(results_finding(&results).headline, "takes 4.08 ms for a frame's stages");
        add_paced_frames(&results, paces[i], PATH_GL, 32000);
        assert_contains(
            results_finding(&results).headline,
            "vulkan is fastest, at 4.08 ms for a frame's stages, against 32.1 ms on gl");
        assert_contains(results_finding(&results).notes,
                        "is faster than OpenGL's here: 4.00 ms a hand-off against 32.0 ms");
        add_paced_frames(&results, paces[i], PATH_INLINE, 4010);
        assert_contains(results_finding(&results).headline, "vulkan and inline are level");
        results_free(&results);
    }
}

TEST(a_cold_first_frame_is_in_no_figure)
{
    static struct results results;
    struct frame_record cold = frame_of(PATH_CPU, NAN);
    cold.times.render = cold.times.render_to_present = 600e3;
    add_frames(&results, cold, 1);
    add_frames(&results, frame_of(PATH_CPU, 450), 2);
    assert_near(series_mean(results.groups->series[PATH_CPU], MEASURE_RENDER), 20, 1e-9);
    assert_contains(results_finding(&results).headline,
                    "450 µs a frame, and its costliest stage is the hand-off, at 340 µs");
    results_free(&results);
}

TEST(one_slow_frame_does_not_move_the_finding)
{
    static struct results results;
    add_frames(&results, frame_of(PATH_VULKAN, 450), 10);
    add_frames(&results, frame_of(PATH_VULKAN, 90e3), 1);
    assert_contains(results_finding(&results).headline, "takes 450 µs a frame");
    results_free(&results);
}

static struct interval axes[PATH_ID_COUNT];

static void note_axis(FILE *html, const struct series *series, struct interval axis)
{
    (void)html;
    axes[series->sample[0].settings.path] = axis;
}

TEST(charts_of_several_paths_share_an_axis)
{
    static struct results results;
    add_frames(&results, frame_of(PATH_VULKAN, 450), 10);
    add_frames(&results, frame_of(PATH_GL, 900), 10);
    FILE *html = tmpfile();
    require(html, "no temporary file");
    const struct path_chart charts[] = {distribution_chart, trend_chart};
    for (size_t i = 0; i < COUNT_OF(charts); i++) {
        chart_each_path(html, results.groups,
                        &(struct path_chart){charts[i].range, note_axis, true});
        assert_memory_equal(&axes[PATH_VULKAN], &axes[PATH_GL], sizeof *axes);
        assert_true(axes[PATH_GL].start < 450 && axes[PATH_GL].end > 900);
    }
    fclose(html);
    results_free(&results);
}

// A clock that runs 40 millionths fast, read with an error that swings from side to side.
TEST(a_linked_clock_never_jumps_and_stays_within_its_error)
{
    struct clock_link link = {0};
    assert_true(isnan(clock_link_to_host(&link, 0)));
    for (int step = 0; step < 10000; step++) {
        const double host = 5e9 + step * 1e3;
        const double device = step * 1e3 * (1 + 40e-6);
        const double before = clock_link_to_host(&link, device);
        if (step % 100 == 0)
            clock_link_renew(&link,
                             (struct clock_reading){device, host + (step % 200 ? 9 : -9), 9});
        if (step > 0)
            assert_near(clock_link_to_host(&link, device), before, 1e-3);
        assert_near(clock_link_to_host(&link, device), host,
                    clock_link_error(&link, device) + 1e-3);
        assert_true(clock_link_error(&link, device) < 40);
    }
}

TEST(one_wrong_pixel_fails_the_check)
{
    static uint8_t expected[20 * 10 * 4], actual[20 * 10 * 4];
    const struct extent size = {20, 10};
    actual[sizeof actual - 2] = 3;
    assert_true(pixels_compare(actual, expected, size, true).has_passed);
    actual[sizeof actual - 2] = 4;
    assert_false(pixels_compare(actual, expected, size, true).has_passed);
    assert_true(pixels_compare(actual, expected, size, false).has_passed);
    memset(actual, 200, 12);
    assert_false(pixels_compare(actual, expected, size, false).has_passed);
    assert_int_equal(pixels_compare(actual, expected, size, false).largest_difference, 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_go_by_nearest_rank),
        cmocka_unit_test(a_million_times_keep_their_percentiles),
        cmocka_unit_test(one_slow_frame_in_a_hundred_is_the_worst_and_not_p99),
        cmocka_unit_test(a_series_leaves_out_pauses_and_keeps_spikes),
        cmocka_unit_test(spread_is_half_the_range_of_the_rounds),
        cmocka_unit_test(brief_groups_make_way_for_new_ones),
        cmocka_unit_test(the_finding_follows_the_data),
        cmocka_unit_test(paced_frames_are_compared_by_their_stages),
        cmocka_unit_test(a_cold_first_frame_is_in_no_figure),
        cmocka_unit_test(one_slow_frame_does_not_move_the_finding),
        cmocka_unit_test(charts_of_several_paths_share_an_axis),
        cmocka_unit_test(a_linked_clock_never_jumps_and_stays_within_its_error),
        cmocka_unit_test(one_wrong_pixel_fails_the_check),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
