// baton_view_show, from the host's memory and a GPU's.
#include <pthread.h>

#include "base/clock.h"
#include "gpu/cuda/interop.h"
#include "view/views.h"

enum {
    WIDTH = 67,
    HEIGHT = 35,
    COUNT = WIDTH * HEIGHT * 4,
};

static const int element_bytes[] = {4, 2, 2, 8, 1, 1};

static uint8_t expected_at(int x, int y, int channel, baton_view_type type)
{
    const uint8_t value = (uint8_t)(5 * x + 11 * y + 70 * channel);
    return type == BATON_VIEW_BOOL ? (value & 1) * 255 : value;
}

static void store(char *at, baton_view_type type, uint8_t byte)
{
    const double precise = byte / 255.0;
    const float single = (float)precise;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    const uint16_t halves[] = {half_from_float(single), (uint16_t)((bits + 0x8000) >> 16)};
    const void *forms[] = {&single, &halves[0], &halves[1], &precise, &byte, &(uint8_t){byte & 1}};
    memcpy(at, forms[type], (size_t)element_bytes[type]);
}

// Compact, in planes, upside down and mirrored, and at an odd address.
static void check_array(baton_view *view, baton_view_type type, int channels, int arrangement,
                        bool is_on_gpu)
{
    static char bytes[8 * COUNT + 1];
    const int64_t row = (int64_t)WIDTH * channels;
    const int64_t all_strides[][3] = {{row, channels, 1},
                                      {WIDTH, 1, (int64_t)WIDTH * HEIGHT},
                                      {-row, -channels, 1},
                                      {row, channels, 1}};
    const int64_t *strides = all_strides[arrangement];
    const int size = element_bytes[type];
    const int64_t first = arrangement == 2 ? (row * HEIGHT - channels) * size : arrangement == 3;
    for (int i = 0; i < WIDTH * HEIGHT * channels; i++) {
        const int c = i % channels, x = i / channels % WIDTH, y = i / channels / WIDTH;
        store(bytes + first + (y * strides[0] + x * strides[1] + c * strides[2]) * size, type,
              expected_at(x, y, c, type));
    }

    struct block *block =
        copy_of(bytes, (size_t)(row * HEIGHT * size) + (arrangement == 3), is_on_gpu);
    const baton_view_array array = {(char *)block->address + first,
                                    type,
                                    {HEIGHT, WIDTH, channels},
                                    arrangement == 0 ? NULL : strides};
    assert_view(baton_view_show(view, &array, NULL, 0));
    const struct image image = read_view(view);
    assert_true(image.width == WIDTH && image.height == HEIGHT);
    for (int i = 0; i < COUNT; i++) {
        const int expected =
            i % 4 == 3 && channels < 4
                ? 255
                : expected_at(i / 4 % WIDTH, i / 4 / WIDTH, channels == 1 ? 0 : i % 4, type);
        require(image.rgba[i] == expected,
                "type %d, %d channels, arrangement %d: byte %d is %d, not %d", type, channels,
                arrangement, i, image.rgba[i], expected);
    }
    block_drop(&block);
}

TEST(every_type_and_arrangement_gives_exact_pixels)
{
    FOR_EACH_PATH (path) {
        baton_view *view = open_view(*path, 0, 0);
        for (int i = 0; i < 6 * 4 * 2; i++)
            check_array(view, i % 6, (int[]){1, 3, 4}[(i + i / 6 + (path - view_paths)) % 3],
                        i / 6 % 4, i / 24);
        assert_view(baton_view_close(&view));
    }
}

static void assert_pixel(struct image image, int x, int y, uint8_t grey)
{
    assert_memory_equal(image_pixel(image, x, y), ((uint8_t[]){grey, grey, grey, 255}), 4);
}

TEST(an_image_is_fitted_between_bars)
{
    static float stripes[300][1200];
    for (int i = 0; i < 300 * 1200; i++)
        stripes[i / 1200][i % 1200] = (float)(i % 2);
    FOR_EACH_PATH (path) {
        baton_view *view = open_view(*path, 60, 40);
        assert_view(baton_view_show(
            view, &(baton_view_array){(float[]){0, 0.2f, 9, 0}, .shape = {2, 2, 1}}, NULL, 0));
        struct image image = read_view(view);
        assert_pixel(image, 29, 19, 0), assert_pixel(image, 30, 19, 51),
            assert_pixel(image, 29, 20, 255);
        assert_pixel(image, 49, 0, 51), assert_pixel(image, 50, 0, 0),
            assert_pixel(image, 9, 39, 0);

        // Half of white's light is 188.
        assert_view(baton_view_show(view,
                                    &(baton_view_array){stripes, .shape = {300, 600, 1},
                                                        .strides = (int64_t[]){1200, 1, 0}},
                                    NULL, 0));
        image = read_view(view);
        assert_pixel(image, 30, 4, 0), assert_pixel(image, 0, 5, 188),
            assert_pixel(image, 59, 34, 188);

        assert_view(baton_view_set_effects(view, &(baton_view_effects){.exposure = -3}));
        assert_view(baton_view_show(view, &(baton_view_array){&(float){4}, .shape = {1, 1, 1}},
                                    NULL, BATON_VIEW_LINEAR));
        assert_pixel(read_view(view), 30, 20, 188);
        assert_view(baton_view_close(&view));
    }
}

static struct image show_bytes(baton_view *view, const void *bytes, int width, int channels,
                               uint32_t flags)
{
    const baton_view_array row = {bytes, BATON_VIEW_UINT8, .shape = {64, width, channels},
                                  .strides = (int64_t[]){0, channels, 1}};
    assert_view(baton_view_show(view, &row, NULL, flags));
    return read_view(view);
}

TEST(an_image_shrinks_by_area_in_light_and_by_alpha)
{
    uint8_t stripes[64], line[64] = {[41] = 255}, hidden[64][4];
    for (int x = 0; x < 64; x++) {
        stripes[x] = x % 2 * 255;
        memcpy(hidden[x], x % 2 ? (uint8_t[]){255, 0, 0, 255} : (uint8_t[]){0, 255, 0, 0}, 4);
    }
    FOR_EACH_PATH (path) {
        baton_view *view = open_view(*path, 2, 2);
        for (uint32_t flags = 0; flags <= BATON_VIEW_LINEAR; flags++) {
            assert_pixel(show_bytes(view, stripes, 64, 1, flags), 1, 1, 188);
            assert_pixel(show_bytes(view, line, 64, 1, flags), 1, 0, 49); // 1/32 of the light.
            assert_memory_equal(show_bytes(view, hidden, 64, 4, flags).rgba,
                                ((uint8_t[]){255, 0, 0, 128}), 4);
        }
        assert_view(baton_view_close(&view));
    }
}

TEST(bloom_does_not_spread_hidden_colour)
{
    uint8_t halves[64][4];
    for (int x = 0; x < 64; x++)
        memcpy(halves[x], x < 32 ? (uint8_t[]){255, 0, 0, 255} : (uint8_t[]){0, 255, 0, 0}, 4);
    FOR_EACH_PATH (path) {
        baton_view *view = open_view(*path, 0, 0);
        assert_view(baton_view_set_effects(view, &(baton_view_effects){.bloom = 1}));
        const uint8_t *edge =
            image_pixel(show_bytes(view, halves, 64, 4, BATON_VIEW_LINEAR), 31, 32);
        assert_true(edge[0] > 100 && edge[1] == 0);
        assert_view(baton_view_close(&view));
    }
}

// The stand-in, when it is old, ends the test if the view's thread then launches a kernel.
TEST(managed_memory_is_shown_with_no_kernel_where_the_host_could_not_touch_it)
{
    CUdeviceptr managed = 0;
    baton_context *context = NULL;
    baton_cuda_function allocate = NULL;
    setenv("STAND_IN_IS_OLD", "1", 1);
    baton_view *view = open_view(NULL, 2, 2);
    assert_ok(interop_open((baton_context_params){0}, &context));
    assert_ok(BATON(baton_cuda_load_function("cuMemAllocManaged", 6000, &allocate)));
    assert_ok(IN_CONTEXT(context,
                         cuda_check("cuMemAllocManaged", ((PFN_cuMemAllocManaged_v6000)allocate)(
                                                             &managed, 64, CU_MEM_ATTACH_GLOBAL))));
    void *bytes = (void *)managed; // NOLINT(performance-no-int-to-ptr): that is what managed means.
    for (int x = 0; x < 64; x++)
        ((uint8_t *)bytes)[x] = x % 2 * 255;

    for (uint32_t flags = 0; flags <= BATON_VIEW_LINEAR; flags++)
        assert_pixel(show_bytes(view, bytes, 64, 1, flags), 1, 1, 188);
    assert_view(baton_view_render(view, NULL));
    assert_int_equal(read_view(view).width, 2);
    assert_view(baton_view_close(&view));
    assert_ok(IN_CONTEXT(context, CU(cuMemFree, managed)));
    baton_context_destroy(&context);
    unsetenv("STAND_IN_IS_OLD");
}

TEST(the_last_image_is_drawn_with_no_further_call)
{
    baton_view *view = open_view("vulkan", 8, 8);
    struct block *greys = copy_of((uint8_t[]){10, 20, 30}, 3, true);
    for (int i = 0; i < 300; i++)
        assert_view(baton_view_show(view,
                                    &(baton_view_array){(char *)greys->address + i % 3,
                                                        BATON_VIEW_UINT8, .shape = {1, 1, 1}},
                                    NULL, 0));
    assert_pixel(read_view(view), 4, 4, 30);

    // Reading would draw it, so the count must rise first.
    const uint64_t drawn = baton_view_get_state(view).arrays_drawn;
    assert_view(baton_view_show(
        view, &(baton_view_array){greys->address, BATON_VIEW_UINT8, .shape = {1, 1, 1}}, NULL, 0));
    const double deadline = clock_us() + 30e6;
    while (baton_view_get_state(view).arrays_drawn == drawn)
        assert_true(clock_us() < deadline);
    assert_pixel(read_view(view), 4, 4, 10);

    assert_view(baton_view_render(view, NULL));
    assert_int_not_equal(read_view(view).rgba[0], read_view(view).rgba[2]);
    assert_view(baton_view_close(&view));
    block_drop(&greys);
}

// Each type's bits are random, so they take in its extremes, NaN and infinity. The batch is read
// backwards, at an odd address, and beside it is an image on the host.
static struct image show_grid_of(baton_view *view, baton_view_type type, int variant,
                                 bool is_on_gpu)
{
    enum {
        IMAGES = 3
    };
    static const char *const colormaps[] = {"gray", "viridis", "turbo", "coolwarm", "labels", NULL};
    static uint8_t bytes[IMAGES * 8 * COUNT + 1];
    const int channels = variant % 6 == 5 ? 3 + variant / 6 % 2 : 1;
    const int size = (int[]){4, 2, 2, 8, 1, 1, 4, 4, 8, 8, 1, 2, 2}[type];
    const int64_t elements = (int64_t)WIDTH * HEIGHT * channels, skew = variant % 2;
    uint32_t seed = 1;
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)next_random(&seed);

    struct block *block = copy_of(bytes, (size_t)(IMAGES * elements * size + skew), is_on_gpu);
    const baton_view_picture pictures[] = {
        {{(char *)block->address + skew + (IMAGES - 1) * elements * size,
          type,
          {HEIGHT, WIDTH, channels},
          (int64_t[]){1, HEIGHT, (int64_t)WIDTH * HEIGHT}},
         .count = IMAGES,
         .stride = -elements,
         .scale = {variant / 6 ? -100 : 0, variant / 6 ? 30000 : 0, variant / 6 == 0,
                   .colormap = colormaps[variant % 6]}},
        {{bytes, type, .shape = {5, 3, 1}}, .scale.is_auto = true},
    };
    assert_view(baton_view_show_grid(view, pictures, COUNT_OF(pictures), 0));
    const struct image image = read_view(view);
    block_drop(&block);
    return image;
}

TEST(a_grid_of_any_type_and_scale_agrees_with_the_reference)
{
    baton_view *reference = open_view("cpu", 0, 0), *view = open_view("vulkan", 0, 0);
    for (int i = 0; i < (BATON_VIEW_UINT16 + 1) * 12; i++) {
        const struct image expected = show_grid_of(reference, i / 12, i % 12, false);
        const struct image image = show_grid_of(view, i / 12, i % 12, true);
        assert_true(image.width == 2 * WIDTH + 2 && image.height == 2 * HEIGHT + 2);
        require(!memcmp(image.rgba, expected.rgba, (size_t)image.width * image.height * 4),
                "type %d differs in variant %d", i / 12, i % 12);
    }
    assert_view(baton_view_close(&reference));
    assert_view(baton_view_close(&view));
}

static void *save_often(void *view)
{
    bool has_failed = false;
    for (int i = 0; i < 20; i++)
        has_failed |= baton_view_save(view, "threads.png") != BATON_VIEW_OK;
    return has_failed ? view : NULL;
}

// Each read outgrows the memory that the other thread is saving from.
TEST(one_thread_may_save_while_another_reads)
{
    static const uint8_t black[2000];
    baton_view *view = open_view("cpu", 0, 0);
    pthread_t saver;
    void *failure = NULL;
    show_bytes(view, black, 500, 1, 0);
    assert_int_equal(pthread_create(&saver, NULL, save_often, view), 0);
    for (int width = 500; width < 2000; width += 50)
        assert_int_equal(show_bytes(view, black, width, 1, 0).width, width);
    pthread_join(saver, &failure);
    assert_null(failure);
    assert_view(baton_view_close(&view));
}

TEST(a_bad_image_is_named_and_harms_nothing)
{
    const baton_view_result invalid = BATON_VIEW_INVALID_ARGUMENT;
    baton_view *view = open_view("cpu", 8, 8);
    assert_view_error(baton_view_show(view, &(baton_view_array){"", .shape = {4, 5, 2}}, NULL, 0),
                      invalid, "not 4 x 5 x 2 float32");
    assert_view_error(baton_view_show(view, &(baton_view_array){"", .shape = {0, 5, 3}}, NULL, 0),
                      invalid, "not 0 x 5 x 3");
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): that is the mistake.
    const baton_view_array of_no_type = {"", 99, .shape = {1, 1, 1}};
    assert_view_error(baton_view_show(view, &of_no_type, NULL, 0), invalid, "type 99");
    assert_view_error(baton_view_show(view, &(baton_view_array){.shape = {1, 1, 1}}, NULL, 0),
                      invalid, "NULL");
    assert_true(baton_view_is_open(view));
    assert_pixel(read_view(view), 0, 0, 0);
    assert_view(baton_view_close(&view));
}

TEST(a_stream_that_is_being_captured_is_refused_and_the_capture_goes_on)
{
    baton_view *view = open_view("vulkan", 8, 8);
    struct block *grey = copy_of((uint8_t[]){77}, 1, true);
    const baton_view_array image = {grey->address, BATON_VIEW_UINT8, .shape = {1, 1, 1}};
    baton_context *context = NULL;
    CUstream stream = NULL;
    CUgraph graph = NULL;
    assert_baton(baton_context_create(&(baton_context_params){0}, &context));
    assert_ok(IN_CONTEXT(context, CU(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING)));

    assert_ok(IN_CONTEXT(context, CU(cuStreamBeginCapture, stream, CU_STREAM_CAPTURE_MODE_GLOBAL)));
    assert_view_error(baton_view_show(view, &image, stream, 0), BATON_VIEW_INVALID_ARGUMENT,
                      "being captured");
    assert_ok(IN_CONTEXT(context, CU(cuStreamEndCapture, stream, &graph)));
    assert_view(baton_view_show(view, &image, stream, 0));
    assert_pixel(read_view(view), 4, 4, 77);

    assert_view(baton_view_close(&view));
    assert_ok(IN_CONTEXT(context, CU(cuGraphDestroy, graph)));
    assert_ok(IN_CONTEXT(context, CU(cuStreamDestroy, stream)));
    block_drop(&grey);
    baton_context_destroy(&context);
}

int main(void)
{
    skip_all_without_gpu();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_and_arrangement_gives_exact_pixels),
        cmocka_unit_test(an_image_is_fitted_between_bars),
        cmocka_unit_test(an_image_shrinks_by_area_in_light_and_by_alpha),
        cmocka_unit_test(bloom_does_not_spread_hidden_colour),
        cmocka_unit_test(managed_memory_is_shown_with_no_kernel_where_the_host_could_not_touch_it),
        cmocka_unit_test(the_last_image_is_drawn_with_no_further_call),
        cmocka_unit_test(a_grid_of_any_type_and_scale_agrees_with_the_reference),
        cmocka_unit_test(one_thread_may_save_while_another_reads),
        cmocka_unit_test(a_bad_image_is_named_and_harms_nothing),
        cmocka_unit_test(a_stream_that_is_being_captured_is_refused_and_the_capture_goes_on),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
