// The HUD's figures and text, and the times that it must stay out of.
#include "engine/hud/canvas.h"
#include "engine/hud/history.h"
#include "gpu/gpu_clock.h"
#include "support/test.h"

static void add_frames(struct history *history, enum path_id path, int count, double frame_us)
{
    const struct stage_times times = {frame_us, .render = 20, .post = 50, .present = 10,
                                      .render_to_present = 350};
    for (int i = 0; i < count; i++)
        history_add(history, path, &times);
}

TEST(figures_leave_out_a_switch_and_outlast_it)
{
    static struct history history;
    add_frames(&history, PATH_GL, 2, 200e3);
    add_frames(&history, PATH_GL, 98, 400);
    add_frames(&history, PATH_GL, 2, 5400);
    history_restart(&history);
    add_frames(&history, PATH_CPU, 3000, 100);
    add_frames(&history, PATH_CPU, 40, 50e3);
    history_summarise(&history);

    const struct figures *gl = &history.figures[PATH_GL];
    assert_near(gl->frames_per_second, 2000, 1e-6);
    assert_near(gl->p50, 400, 0);
    assert_near(gl->p99, 5400, 0);
    assert_near(gl->stages[STAGE_HANDOFF], 300, 0);
    assert_near(history.figures[PATH_CPU].frames_per_second, 20, 1e-6); // Its last two seconds.
    assert_true(history_is_current(&history, PATH_GL) && !history_is_current(&history, PATH_COPY));

    history_set_conditions(&history, (struct settings){.effects.bloom = 1});
    add_frames(&history, PATH_CPU, 3, 100);
    history_summarise(&history);
    assert_true(!history_is_current(&history, PATH_GL) && history_is_current(&history, PATH_CPU));
    history_set_conditions(&history, (struct settings){0});
    assert_true(history_is_current(&history, PATH_GL));
}

TEST(the_overlay_is_in_no_stage)
{
    struct gpu_clock clock = {.tick_ns = 1000, .bits = 8};
    const struct gpu_marks marks = {
        .is_written = {[MARK_RENDER_END] = true, [MARK_HANDED_BACK] = true},
        .ticks = {[MARK_RENDER_START] = 250,
                  [MARK_RENDER_END] = 4,
                  [MARK_HANDED_BACK] = 34,
                  [MARK_PRESENT_START] = 90,
                  [MARK_PRESENT_END] = 95},
    };
    struct frame_result result;
    assert_ok(gpu_clock_convert(&clock, &marks, NULL, NULL, &result));
    const struct stage_times times = result.times;
    assert_near(times.render, 10, 0);
    assert_near(times.render_to_present, 30, 0);
    assert_near(times.present, 5, 0);
    assert_true(isnan(times.post) && isnan(times.since_previous) &&
                isnan(result.timeline.present.end));
}

TEST(text_is_counted_and_wrapped_in_characters)
{
    assert_int_equal(text_length("gr\xc3\xbcn \xe2\x82\xac"), 6);
    assert_int_equal(text_length("\xff\x80 \xe2\x82"), 3);
    assert_string_equal(text_line_end("\xc3\xbc\xc3\xbc two three", 8), "three");
    assert_string_equal(text_line_end("unbroken", 5), "ken");
    assert_string_equal(text_line_end("all fits", 8), "");
}

static int count_ink(struct font *font, uint32_t codepoint)
{
    const uint8_t *coverage = font_glyph(font, codepoint);
    int ink = 0;
    for (int i = 0; i < font->cell_width * font->line_height; i++)
        ink += coverage[i] > 0;
    return ink;
}

TEST(the_font_draws_every_printable_character)
{
    struct font font = {0};
    assert_ok(font_open(&font, 8));
    assert_int_equal(count_ink(&font, ' ') + count_ink(&font, '\n'), 0);
    for (uint32_t codepoint = '!'; codepoint <= '~'; codepoint++)
        require(count_ink(&font, codepoint) > 0, "%c is blank", (char)codepoint);
    assert_true(count_ink(&font, 0x100 + ' ') > 0); // It shares the space's place in the cache.
    font_close(&font);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_leave_out_a_switch_and_outlast_it),
        cmocka_unit_test(the_overlay_is_in_no_stage),
        cmocka_unit_test(text_is_counted_and_wrapped_in_characters),
        cmocka_unit_test(the_font_draws_every_printable_character),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
