// A seeded mix of all that a window's user can do, with --verify on. After each lap the run is put
// back as it began, and must then hold no more than it did.
//
// usage: test_gpu_soak [SECONDS [SEED]]. With no time it makes five laps of small frames.
// With $SOAK_LEAKS it leaks one texture a lap, and must fail.
#include <malloc.h>

#include "base/clock.h"
#include "engine/state.h"
#include "gpu/gl/image.h"
#include "hardware/gpu_test.h"
#include "support/run.h"

#define STEPS_A_LAP 500
// The drivers' caches are in the same heap. A leak of 1 KiB a step exceeds this over five
// compared laps, which only a timed run has.
#define HEAP_ALLOWANCE_BYTES (2 << 20)
#define LEAST_LAPS_FOR_A_TREND 15
#define MOST_LAPS 4096
#define LAST_GL_NAME (1 << 16) // OpenGL cannot list its objects, so each name is tried.

struct holdings {
    size_t free_gpu_kib;
    size_t heap_bytes;
    int fds;
    int gl_objects;
};

static struct run run;
static struct effects first_effects;
static struct extent largest = {96, 54};
static double seconds;
static uint32_t seed = 1;

static uint32_t below(uint32_t limit)
{
    return (next_random(&seed) >> 8) % limit;
}

static void go_to(enum path_id id)
{
    assert_ok(change_path(run.engine, id));
    assert_int_equal(engine_settings(run.engine).path, id);
}

static void resize(struct extent size)
{
    assert_ok(change_size(run.engine, size));
    assert_true(extent_equal(engine_settings(run.engine).size, size));
}

static void set_effects(struct effects effects)
{
    assert_ok(change_effects(run.engine, effects));
    const struct effects taken = engine_settings(run.engine).effects;
    assert_true(effects_equal(&taken, &effects));
}

static void open_picture(const char *file)
{
    const uint32_t count = engine_settings(run.engine).picture_number;
    assert_ok(run_open_picture(&run, file));
    assert_int_equal(engine_settings(run.engine).picture_number, count + 1);
}

static void take_screenshot(void)
{
    assert_ok(engine_make_frame(run.engine, (struct frame_request){.is_kept = true}));
    assert_ok(run_save_frame(&run, "shot.jpg"));
    const struct image shot = image_load("shot.jpg");
    assert_true(
        extent_equal(engine_settings(run.engine).size, (struct extent){shot.width, shot.height}));
    free(shot.rgba);
}

static struct effects random_effects(void)
{
    struct effects effects = first_effects;
    effects.blur = below(BLUR_DISC + 1);
    effects.blur_radius = 1 + (int)below(8);
    effects.auto_exposure = below(2);
    effects.bloom = below(2) ? effects.bloom : 0;
    effects.tonemap = below(TONEMAP_NONE + 1);
    effects.lut = below(2) ? effects.lut : NULL;
    effects.sharpens = below(2);
    return effects;
}

static void take_step(void)
{
    const uint32_t choice = below(10);
    if (choice < 3)
        resize((struct extent){1 + below(largest.width), 1 + below(largest.height)});
    else if (choice < 6)
        go_to(below(PATH_COUNT));
    else if (choice < 8)
        set_effects(random_effects());
    else if (choice < 9)
        take_screenshot();
    else
        open_picture((const char *[]){"scene.hdr", "scene.jpg", "cutout.png"}[below(3)]);
    for (uint32_t frames = below(4); frames > 0; frames--)
        assert_ok(engine_make_frame(run.engine, (struct frame_request){.step_seconds = 0.01f}));
}

// Syncs have no names, so they are left to the heap's check.
static int count_gl_objects(void)
{
    int count = 0;
    for (GLuint name = 1; name <= LAST_GL_NAME; name++)
        count += glIsTexture(name) + glIsBuffer(name) + glIsFramebuffer(name) + glIsProgram(name) +
                 glIsShader(name) + glIsVertexArray(name) + glIsQuery(name);
    assert_true(count > 0);
    return count;
}

// Of the whole GPU, so nothing else may be using it.
static size_t free_gpu_kib(void)
{
    const PFN_cuMemGetInfo_v3020 ask =
        (PFN_cuMemGetInfo_v3020)find_cuda_function("cuMemGetInfo", 3020);
    size_t bytes = 0;
    assert_int_equal(ask(&bytes, &(size_t){0}), CUDA_SUCCESS);
    return bytes >> 10;
}

// NVIDIA's OpenGL keeps textures in a pool that moves by megabytes, and could hide a small leak of
// Vulkan's or CUDA's. The pool ends with the context. The gl path opens another when it next runs.
static size_t close_opengl_and_ask_free_kib(void)
{
    struct path_set *set = &run.engine->paths;
    go_to(PATH_CPU);
    path_close(&set->paths[PATH_GL]);
    graphics_close(&set->graphics[API_OPENGL]);
    go_to(PATH_VULKAN); // It makes CUDA's context current again.

    const size_t kib = free_gpu_kib();
    print_message("with OpenGL closed: %zu KiB free on the GPU\n", kib);
    return kib;
}

// It also has every path make all that it keeps, at the largest size.
static struct holdings put_back(void)
{
    open_picture("scene.hdr");
    set_effects(first_effects);
    resize(largest);
    for (int id = PATH_COUNT - 1; id >= 0; id--) {
        go_to(id);
        for (uint32_t slot = 0; slot < engine_settings(run.engine).in_flight; slot++)
            take_screenshot();
    }

    const struct holdings now = {.free_gpu_kib = free_gpu_kib(),
                                 .heap_bytes = mallinfo2().uordblks + mallinfo2().hblkhd,
                                 .fds = count_open_fds(),
                                 .gl_objects = count_gl_objects()};
    print_message("%llu frames: %zu KiB free on the GPU, %zu KiB of heap, %d fds, %d GL objects\n",
                  (unsigned long long)engine_frame_count(run.engine), now.free_gpu_kib,
                  now.heap_bytes >> 10, now.fds, now.gl_objects);
    return now;
}

static struct holdings run_lap(void)
{
    const bool leaks = getenv("SOAK_LEAKS");
    // A short run sees the leak by counting objects, for which it needs no steps.
    for (int step = 0; step < STEPS_A_LAP && (!leaks || seconds > 0); step++)
        take_step();
    if (leaks) {
        struct gl_image leaked = {0};
        go_to(PATH_GL);
        assert_ok(gl_image_create(&leaked, largest, GL_RGBA16F));
        glClearTexImage(leaked.texture, 0, GL_RGBA, GL_FLOAT, NULL);
    }
    return put_back();
}

// NVIDIA's OpenGL keeps textures in a pool, whose blocks come and go in their own time. So one lap
// says nothing, but after a leak every late lap has less memory free than every early one.
static bool has_free_memory_fallen(const struct holdings *laps, int count)
{
    size_t least_early = SIZE_MAX;
    size_t most_late = 0;
    for (int i = 0; i < count / 3; i++) {
        const size_t early = laps[i].free_gpu_kib;
        const size_t late = laps[count - 1 - i].free_gpu_kib;
        least_early = early < least_early ? early : least_early;
        most_late = late > most_late ? late : most_late;
    }
    return most_late < least_early;
}

static bool tell(const char *what, bool has_grown)
{
    print_message("%s: %s\n", what, has_grown ? "GROWN" : "steady");
    return has_grown;
}

TEST(no_frame_is_stale_and_nothing_grows)
{
    assert_runs("cp $BATON_ASSETS/dusk.cube .");
    // The test switches paths itself. --cycle only lets inline be one of them.
    assert_opens(&run, "render", "--path", "vulkan", "--verify", "--size", "8x8", "--lut",
                 "dusk.cube", "--in-flight", "3", "--lag", "1", "--cycle", "1000");
    first_effects = engine_settings(run.engine).effects;

    const double ends_at = clock_us() + seconds * 1e6;
    run_lap(); // It fills the drivers' caches.
    const size_t free_kib_without_opengl = close_opengl_and_ask_free_kib();
    static struct holdings laps[MOST_LAPS];
    const int least = seconds > 0 ? LEAST_LAPS_FOR_A_TREND : 4;
    int count = 0;
    while (count < least || (clock_us() < ends_at && count < MOST_LAPS))
        laps[count++] = run_lap();

    const struct holdings *last = &laps[count - 1];
    bool has_grown = tell("GPU memory, with OpenGL closed",
                          close_opengl_and_ask_free_kib() < free_kib_without_opengl);
    if (count >= LEAST_LAPS_FOR_A_TREND)
        has_grown |= tell("GPU memory, with OpenGL open", has_free_memory_fallen(laps, count));
    has_grown |= tell("OpenGL's objects", last->gl_objects != laps->gl_objects);
    // Mesa 25 takes 3 MiB more in the third lap, once.
    has_grown |= tell("the heap", last->heap_bytes > laps[1].heap_bytes + HEAP_ALLOWANCE_BYTES);
    has_grown |= tell("fds", last->fds != laps->fds);
    assert_ok(run_close(&run, STATUS_OK));
    assert_false(has_grown);
}

int main(int argc, char **argv)
{
    skip_all_without_gpu();
    if (argc > 1) {
        seconds = strtod(argv[1], NULL);
        largest = (struct extent){1280, 720};
    }
    if (argc > 2)
        seed = (uint32_t)strtoul(argv[2], NULL, 10) << 1 | 1; // The generator cannot start from 0.
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_frame_is_stale_and_nothing_grows)};
    return cmocka_run_group_tests(tests, write_pictures, leave_scratch_folder);
}
