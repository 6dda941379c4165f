// The HUD's figures and text, and the times that it must stay out of.
#include "engine/hud/graph.h"
#include "engine/hud/hud.h"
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

// Whether the panel has these pixels anywhere.
static bool panel_says(struct hud *hud, struct colour colour, const char *text)
{
    struct font *font = &hud->fonts.body;
    const struct box box = {0, 0, text_length(text) * font->cell_width, font->line_height};
    struct overlay wanted = {0};
    struct canvas words;
    assert_ok(canvas_add(&wanted, box, COLOUR_PANEL, &words));
    canvas_write(words, font, box, colour, text);

    const struct extent panel = hud->overlay.patches[0].size;
    int rows = 0; // That match.
    for (size_t at = 0; rows < box.height && at < (size_t)panel.width * (panel.height - box.height);
         at++) {
        rows = 0;
        while (rows < box.height &&
               !memcmp(&hud->overlay.pixels[at + (size_t)rows * panel.width],
                       &words.pixels[(size_t)rows * box.width], box.width * sizeof *words.pixels))
            rows++;
    }
    free(wanted.pixels);
    return rows == box.height;
}

TEST(the_programs_first_hud_says_what_to_do_and_takes_clicks)
{
    static struct hud hud;
    static struct input input;
    static const struct control_list controls = {.count = 1};
    struct hud_contents contents = {
        .settings.size = {1280, 720},
        .refusals = {"", "", "", "", ""},
        .gpu = "",
        .cuda_gpu = "",
        .standing_message = "",
        .notes = &(struct hud_notes){0},
        .controls = &controls,
        .input = &input,
        .is_program = true,
        .shows_panel = true,
    };
    assert_ok(hud_paint(&hud, &contents));
    assert_true(panel_says(&hud, COLOUR_ACCENT, "Press Tab") &&
                panel_says(&hud, COLOUR_ACCENT, "CUDA"));
    assert_true(panel_says(&hud, stage_colours[STAGE_EFFECTS], "effects"));
    assert_int_equal(hud.control_rows.count, 1);

    const struct box row = hud.path_rows.first;
    input.path_rows = hud.path_rows;
    for (int i = -1; i <= PATH_COUNT; i++) { // The first and the last miss the table.
        input_add(&input, (struct event){EVENT_POINTER, .x = row.x, .y = row.y + i * row.height});
        input_add(&input, (struct event){EVENT_BUTTON, .is_down = true});
        assert_int_equal(input.buttons_down[0], i < 0 || i == PATH_COUNT);
        input_add(&input, (struct event){EVENT_BUTTON, .is_down = false});
    }
    assert_int_equal(input.event_count, PATH_COUNT);
    for (int i = 0; i < PATH_COUNT; i++)
        assert_int_equal(input.events[i].which, '1' + i);

    contents.settings.size.width = 600; // The controls would cover the panel.
    assert_ok(hud_paint(&hud, &contents));
    assert_int_equal(hud.control_rows.count, 0);

    contents.is_program = false;
    assert_ok(hud_paint(&hud, &contents));
    assert_true(hud.control_rows.count == 1 && hud.path_rows.count == 0);
    assert_false(panel_says(&hud, COLOUR_ACCENT, "Press Tab"));
    hud_destroy(&hud);
}

TEST(a_slider_that_is_hidden_during_a_drag_keeps_its_value)
{
    static struct controls controls = {PTHREAD_MUTEX_INITIALIZER,
                                       .list = {.controls = {{.high = 100}}, .count = 1}};
    static struct input input = {.controls = &controls,
                                 .control_rows = {.first = {10, 10, 101, 20}, .count = 1}};
    input_add(&input, (struct event){EVENT_POINTER, .x = 60, .y = 15});
    input_add(&input, (struct event){EVENT_BUTTON, .is_down = true});
    assert_true(controls.list.controls[0].value == 50);

    input.control_rows = (struct click_rows){0};
    input_add(&input, (struct event){EVENT_POINTER, .x = 70, .y = 15});
    assert_true(controls.list.controls[0].value == 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_leave_out_a_switch_and_outlast_it),
        cmocka_unit_test(the_overlay_is_in_no_stage),
        cmocka_unit_test(text_is_counted_and_wrapped_in_characters),
        cmocka_unit_test(the_font_draws_every_printable_character),
        cmocka_unit_test(the_programs_first_hud_says_what_to_do_and_takes_clicks),
        cmocka_unit_test(a_slider_that_is_hidden_during_a_drag_keeps_its_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
