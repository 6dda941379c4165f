#include "support/paths.h"

#include "files/picture_load.h"
#include "reference/encoding.h"
#include "support/images.h"
#include "support/shell.h"

void check_paths_agree(const char *paths, const char *arguments, int tolerance)
{
    int count = 1;
    for (const char *c = paths; *c; c++)
        count += *c == ' ';
    assert_runs("baton render %s --cycle 1 --frames %d --validate --timings t.csv -o path%%d.png",
                arguments, count);
    assert_string_equal(shell("tail -n +2 t.csv | cut -d, -f2 | xargs | tr -d '\\n'")->out, paths);
    for (int i = 1; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "path%d.png", i);
        const int difference = largest_difference_of_files("path0.png", name);
        require(difference <= tolerance, "%s: path %d of \"%s\" is off by %d", arguments, i, paths,
                difference);
    }
}

void check_paths_keep_the_light(const char *paths, const char *arguments)
{
    assert_runs(
        "printf '%%s\\n' cpu %s | "
        "xargs -P 5 -I PATH baton render %s --path PATH --verify --validate --frames 3 -o PATH.exr",
        paths, arguments);
    struct picture expected;
    assert_ok(picture_load("cpu.exr", FLOATS_AUTO, &expected));
    for (const char *path = paths; *path; path += strspn(path, " ")) {
        char name[32];
        const size_t length = strcspn(path, " ");
        snprintf(name, sizeof name, "%.*s.exr", (int)length, path);
        path += length;
        struct picture actual;
        assert_ok(picture_load(name, FLOATS_AUTO, &actual));
        assert_true(extent_equal(actual.size, expected.size));
        for (size_t i = 0; i < 4 * extent_pixels(actual.size); i++) {
            const float light = half_to_float(expected.pixels[i]);
            assert_near(half_to_float(actual.pixels[i]), light, 1e-4 + fabsf(light) / 100);
        }
        picture_free(&actual);
    }
    picture_free(&expected);
}

void check_switches_carry_the_exposure(const char *first_path, int tolerance)
{
    // The last frame is the first path's again, whether three paths take turns or five.
    const char *run = "baton render --size 96x54 --frames 151 --path";
    assert_runs("%s %s -o steady.png", run, first_path);
    assert_runs("%s %s -o switched.png --cycle 10", run, first_path);
    assert_in_range(largest_difference_of_files("steady.png", "switched.png"), 0, tolerance);
}
