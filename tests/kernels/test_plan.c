// What whoever runs a plan relies on.
#include "lut.h"
#include "plan.h"
#include "support/test.h"

static const struct effects default_chain = {.auto_exposure = true, .bloom = 0.04f};

TEST(plain_is_one_launch_with_no_scratch)
{
    struct plan plan;
    plan_build(&plan, &(struct effects){.tonemap = TONEMAP_NONE}, (struct kernel_size){515, 201});
    assert_int_equal(plan.launch_count, 1);
    assert_int_equal(plan.resource_count, PLAN_FIRST_SCRATCH);
}

static void check_order_and_limits(const struct effects *effects, struct kernel_size size)
{
    struct plan plan;
    plan_build(&plan, effects, size);
    assert_in_range(plan.resource_count, 1, PLAN_MAX_RESOURCES);
    assert_in_range(plan.launch_count, 1, PLAN_MAX_LAUNCHES);
    bool is_written[PLAN_MAX_RESOURCES] = {0};
    for (int i = PLAN_INPUT; i < plan.resource_count; i++)
        is_written[i] = plan_images(effects) >> i & 1 || plan.scratch[i].contents;
    for (int i = 0; i < plan.launch_count; i++) {
        const struct plan_launch *launch = &plan.launches[i];
        assert_non_null(launch->kernel_on_surfaces);
        assert_in_range(launch->grid.width, 1, 65535);
        assert_in_range(launch->grid.height, 1, 65535);
        assert_in_range(launch->block.width * launch->block.height, 1, 1024);
        for (int j = 0; j < launch->binding_count; j++) {
            const struct plan_binding *binding = &launch->bindings[j];
            if (binding->use >= PLAN_STEP_SECONDS)
                continue; // A value, not a resource.
            if (binding->use == PLAN_WRITE_SURFACE || binding->use == PLAN_WRITE_BUFFER)
                is_written[binding->resource] = true;
            require(is_written[binding->resource], "%s reads resource %d before it is written",
                    launch->kernel, binding->resource);
        }
    }
    assert_true(is_written[PLAN_OUTPUT]);
}

TEST(launches_fit_cuda_and_read_only_what_was_written)
{
    static float entries[8][4];
    const struct lut lut = {.curves = {2, .high = {1, 1, 1}, .entries = entries},
                            .cube = {2, .high = {1, 1, 1}, .entries = entries}};
    for (int on = 0; on < 4 << 8; on++) { // Every set of effects.
        const struct effects effects = {
            .kernel.version = on & 1,
            .auto_exposure = on & 2,
            .bloom = on & 4 ? 0.04f : 0,
            .lut = on & 8 ? &lut : NULL,
            .sharpens = on & 16,
            .load_steps = on & 32,
            .has_transparency = on & 64,
            .keeps_light = on & 128,
            .blur = (enum blur)(on >> 8),
            .blur_radius = BLUR_MAX_RADIUS,
        };
        check_order_and_limits(&effects, (struct kernel_size){1, 1});
        check_order_and_limits(&effects, (struct kernel_size){1921, 1081});
        check_order_and_limits(&effects, (struct kernel_size){16384, 16384});
    }
}

TEST(arguments_get_this_frames_handles_and_time)
{
    struct plan plan;
    plan_build(&plan, &default_chain, (struct kernel_size){64, 48});
    struct plan_handles handles[PLAN_MAX_RESOURCES];
    for (kernel_handle i = 0; i < PLAN_MAX_RESOURCES; i++)
        handles[i] = (struct plan_handles){100 + i, 200 + i, 300 + i};

    const struct meter_params meter =
        plan_arguments(&plan.launches[4], handles, (struct effect_values){.step_seconds = 0.25f})
            .meter;
    assert_int_equal(meter.input.handle, 200 + PLAN_INPUT);
    assert_int_equal(meter.exposure, 300 + PLAN_EXPOSURE);
    assert_near(meter.step_seconds, 0.25, 0);

    const struct develop_params develop =
        plan_arguments(&plan.launches[plan.launch_count - 1], handles,
                       (struct effect_values){.split = 7})
            .develop;
    assert_int_equal(develop.split, 7);
    assert_int_equal(develop.output.handle, 200 + PLAN_OUTPUT);
    assert_in_range(develop.bloom.handle, 100 + PLAN_FIRST_SCRATCH, 100 + plan.resource_count - 1);
    assert_int_equal(develop.bloom.size.width, 32);
}

TEST(barriers_part_only_launches_that_depend_on_each_other)
{
    struct plan plan;
    plan_build(&plan, &default_chain, (struct kernel_size){1920, 1080});
    // The meter needs only the frame. Every other launch needs the bloom's last.
    assert_string_equal(plan.launches[3].kernel, "bloom_tail");
    assert_string_equal(plan.launches[4].kernel, "meter");
    assert_true(plan.launches[4].params.meter.is_independent);
    for (int i = 0; i < plan.launch_count; i++)
        assert_int_equal(plan.launches[i].needs_barrier, i != 4);

    plan_build(&plan, &(struct effects){.auto_exposure = true}, (struct kernel_size){64, 48});
    assert_int_equal(plan.launch_count, 2);
    assert_true(plan.launches[0].needs_barrier && plan.launches[1].needs_barrier);

    plan_build(&plan, &(struct effects){.blur = BLUR_DISC, .blur_radius = 1, .auto_exposure = true},
               (struct kernel_size){64, 48});
    assert_true(plan.launches[1].needs_barrier && !plan.launches[1].params.meter.is_independent);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_is_one_launch_with_no_scratch),
        cmocka_unit_test(launches_fit_cuda_and_read_only_what_was_written),
        cmocka_unit_test(arguments_get_this_frames_handles_and_time),
        cmocka_unit_test(barriers_part_only_launches_that_depend_on_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
