// The engine as a front end sees it, with no options and no run.
#include "engine/engine.h"
#include "scene/picture.h"
#include "support/test.h"

#define HALF_ONE 0x3c00

static struct engine *engine;
static uint64_t frames_seen;
static enum status verdict;

static enum status on_frame(void *context, const struct frame_record *record)
{
    assert_ptr_equal(context, &frames_seen);
    assert_int_equal(record->number, frames_seen++);
    return verdict == STATUS_OK ? STATUS_OK : FAIL(verdict, "the callback's own");
}

static int open_engine(void **state)
{
    (void)state;
    frames_seen = 0;
    verdict = STATUS_OK;
    const struct engine_params params = {
        .setup.verify = true,
        .settings = {PATH_CPU, {4, 3}, .effects = plain_effects, .in_flight = 3, .lag = 1},
        .on_frame = on_frame,
        .context = &frames_seen,
    };
    assert_ok(engine_open(&params, &engine));
    return 0;
}

static int close_engine(void **state)
{
    (void)state;
    engine_close(&engine);
    return 0;
}

static struct snapshot read_a_frame(void)
{
    static struct snapshot frame;
    assert_ok(engine_make_frame(engine, (struct frame_request){.is_kept = true}));
    assert_ok(engine_read_last(engine, &frame));
    return frame;
}

TEST(a_change_finishes_the_old_frames_and_shows_in_the_next)
{
    uint16_t green[4] = {0, HALF_ONE, 0, HALF_ONE};
    for (int i = 0; i < 5; i++)
        assert_ok(engine_make_frame(engine, (struct frame_request){0}));
    assert_int_equal(frames_seen, 2);

    struct settings settings = engine_settings(engine);
    settings.picture = &(struct picture){{1, 1}, .pixels = green};
    settings.size = (struct extent){2, 2};
    settings.in_flight = 2;
    assert_ok(engine_change(engine, settings, NULL));
    assert_int_equal(frames_seen, 5);

    const struct snapshot frame = read_a_frame();
    assert_int_equal(frame.settings.size.width, 2);
    assert_memory_equal(frame.pixels->address, "\x00\xff\x00", 3);
}

static void check_is_refused(struct settings settings, const char *reason)
{
    const struct settings old = engine_settings(engine);
    const char *refusal = NULL;
    assert_ok(engine_change(engine, settings, &refusal));
    require(refusal, "it was not refused");
    assert_contains(refusal, reason);
    assert_false(failure_is_pending());
    const struct settings now = read_a_frame().settings;
    assert_true(now.path == old.path && settings_are_comparable(&now, &old));
}

TEST(settings_that_cannot_be_had_leave_the_old_ones_running)
{
    struct settings settings = engine_settings(engine);
    settings.sharing.graph = true;
    check_is_refused(settings, "--graph");

    settings = engine_settings(engine);
    settings.picture = &(struct picture){.size = {2 * MAX_SIDE + 1, 1}};
    check_is_refused(settings, "beyond this GPU's limit");

    settings = engine_settings(engine);
    settings.path = PATH_VULKAN;
    check_is_refused(settings, "");
    assert_true(*engine_path(engine, PATH_VULKAN).refusal);
    assert_null(engine_path(engine, PATH_VULKAN).cuda);
}

TEST(a_callbacks_failure_comes_back_from_the_call_that_waited)
{
    verdict = STATUS_BAD_INPUT;
    assert_ok(engine_make_frame(engine, (struct frame_request){0}));
    assert_int_equal(engine_finish(engine, NULL), STATUS_BAD_INPUT);
    assert_string_equal(failure_take(), "the callback's own");
}

#define WITH_ENGINE(test) cmocka_unit_test_setup_teardown(test, open_engine, close_engine)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_change_finishes_the_old_frames_and_shows_in_the_next),
        WITH_ENGINE(settings_that_cannot_be_had_leave_the_old_ones_running),
        WITH_ENGINE(a_callbacks_failure_comes_back_from_the_call_that_waited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
