// baton_view_geometry, against pixels and depths that are worked out here.
#include "base/camera.h"
#include "view/views.h"

static const baton_view_camera square_on = {.distance = 10};
static const uint8_t background[] = {18, 20, 25, 255};
static struct aux_images aux;

static void draw(baton_view *view, baton_view_shapes shapes, const size_t bytes[3], bool is_on_gpu)
{
    baton_view_array *arrays[] = {&shapes.positions, &shapes.colors, &shapes.triangles};
    struct block *blocks[3] = {0};
    for (int i = 0; i < 3; i++) {
        blocks[i] = bytes[i] > 0 ? copy_of(arrays[i]->data, bytes[i], is_on_gpu) : NULL;
        arrays[i]->data = blocks[i] ? blocks[i]->address : NULL;
    }
    assert_view(baton_view_geometry(view, &shapes, NULL, BATON_VIEW_WAIT));
    for (int i = 0; i < 3; i++)
        block_drop(&blocks[i]);
}

static int count_drawn(struct image image)
{
    int count = 0;
    for (int i = 0; i < image.width * image.height; i++)
        count += memcmp(&image.rgba[4 * (size_t)i], background, 4) != 0;
    return count;
}

static void draw_nothing(baton_view *view)
{
    assert_view(
        baton_view_geometry(view, &(baton_view_shapes){.positions.shape = {0, 3}}, NULL, 0));
    assert_view(baton_view_render(view, NULL));
    assert_int_equal(count_drawn(read_view(view)), 0);
}

// It leans back: z is -y/2. Seen from (0, 0, 10), the ray (a, b, -1) meets it at a depth of
// 10 / (1 - b/2), and its normal is (0, 1, 2) / sqrt(5).
static void check_triangle(baton_view *view)
{
    const struct image image = read_view(view);
    const double light = 0.15 + 0.85 * 2 / sqrt(5);
    for (int i = 0; i < AUX_WIDTH * AUX_HEIGHT; i++) {
        const int x = i % AUX_WIDTH, y = i / AUX_WIDTH;
        const double a = (x + 0.5 - AUX_WIDTH / 2.0) / focal_pixels(),
                     b = (AUX_HEIGHT / 2.0 - y - 0.5) / focal_pixels();
        const double depth = 10 / (1 - b / 2);
        const double shares[] = {1 - (a * depth + 2) / 5 - (b * depth + 2) / 4, (a * depth + 2) / 5,
                                 (b * depth + 2) / 4};
        const double least = fmin(fmin(shares[0], shares[1]), shares[2]);
        if (least < -1e-3) {
            assert_memory_equal(image_pixel(image, x, y), background, 4);
            assert_true(isinf(aux.depth[y][x]) && !aux.normal[y][x][2]);
        } else if (least > 1e-3) {
            for (int c = 0; c < 3; c++)
                assert_near(image_pixel(image, x, y)[c],
                            255 * srgb_encode((float)(shares[c] * light)), 1);
            assert_near(aux.depth[y][x], depth, 1e-4);
            assert_near(half_to_float(aux.normal[y][x][1]), 1 / sqrt(5), 1e-3);
            assert_near(half_to_float(aux.normal[y][x][2]), 2 / sqrt(5), 1e-3);
        }
    }
}

TEST(a_triangle_has_its_pixels_and_depths_from_either_side)
{
    static const float corners[] = {-2, -2, 1, 3, -2, 1, -2, 2, -1};
    static const uint8_t colours[] = {255, 0, 0, 0, 255, 0, 0, 0, 255};
    FOR_EACH_PATH (path) {
        baton_view *view = open_view(*path, AUX_WIDTH, AUX_HEIGHT);
        assert_view(baton_view_set_camera(view, &square_on));
        for (int is_on_gpu = 0; is_on_gpu < 2; is_on_gpu++) {
            baton_view_shapes shapes = {{corners, .shape = {3, 3}},
                                        .colors = {colours, BATON_VIEW_UINT8, .shape = {3, 3}}};
            shapes.triangles =
                is_on_gpu
                    ? (baton_view_array){(int64_t[]){2, 1, 0}, BATON_VIEW_INT64, .shape = {1, 3}}
                    : (baton_view_array){(uint32_t[]){0, 1, 2}, BATON_VIEW_UINT32, .shape = {1, 3}};
            draw(view, shapes, (size_t[]){sizeof corners, sizeof colours, is_on_gpu ? 24 : 12},
                 is_on_gpu);
            render_aux_images(view, &aux);
            check_triangle(view);
            draw_nothing(view);
        }
        assert_view(baton_view_close(&view));
    }
}

TEST(the_nearest_point_has_its_own_colour_and_size)
{
    // Two in line with the camera, one behind it, and two that are not finite.
    static const double points[] = {0, 0, -5, 0, 0, 2, 0, 0, 11, NAN, 0, 5, 0, INFINITY, 5};
    static const float colours[] = {1, 1, 1, 0.2f, 0.4f, 0.8f, 1, 0, 0, 1, 0, 0, 1, 0, 0};
    FOR_EACH_PATH (path) {
        baton_view *view = open_view(*path, AUX_WIDTH, AUX_HEIGHT);
        assert_view(baton_view_set_camera(view, &square_on));
        for (int size = 1; size <= 9; size += 2) {
            const baton_view_shapes shapes = {{points, BATON_VIEW_FLOAT64, .shape = {5, 3}},
                                              {colours, .shape = {5, 3}},
                                              .point_size = (float)size};
            draw(view, shapes, (size_t[]){sizeof points, sizeof colours, 0}, size % 4 == 1);
            const struct image image = read_view(view);
            assert_memory_equal(image_pixel(image, AUX_WIDTH / 2, AUX_HEIGHT / 2),
                                ((uint8_t[]){51, 102, 204, 255}), 4);
            assert_int_equal(count_drawn(image), ((int[]){1, 9, 21, 37, 69})[size / 2]);
        }
        render_aux_images(view, &aux);
        assert_near(aux.depth[AUX_HEIGHT / 2][AUX_WIDTH / 2], 8, 1e-5);

        // The camera goes a tenth to the right, so the point was further right.
        assert_view(
            baton_view_set_camera(view, &(baton_view_camera){.distance = 10, .target = {0.1}}));
        render_aux_images(view, &aux);
        assert_near(half_to_float(aux.motion[AUX_HEIGHT / 2][AUX_WIDTH / 2 - 3][0]),
                    0.1 / 8 * focal_pixels(), 0.01);
        assert_view(baton_view_close(&view));
    }
}

// The cloud is the same but for its scale and its place, so the picture must be.
TEST(the_camera_frames_any_scale_anywhere_and_any_count)
{
    enum {
        MOST = 20000
    };
    static double points[MOST][3];
    static const double placings[][2] = {{1, 0}, {1e-20, 0}, {1e20, 0}, {0.5, 6e9}};
    int first_count = 0;
    for (size_t p = 0; p < COUNT_OF(placings); p++) {
        baton_view *view = open_view(view_paths[p], AUX_WIDTH, AUX_HEIGHT);
        for (uint32_t i = 0, seed = 1; i < 3 * MOST; i++)
            points[i / 3][i % 3] = placings[p][0] * random_unit(&seed) + placings[p][1];
        for (int count = 200; count <= MOST; count *= 10) {
            draw(
                view,
                (baton_view_shapes){.positions = {points, BATON_VIEW_FLOAT64, .shape = {count, 3}}},
                (size_t[]){count * sizeof *points, 0, 0}, p % 2);
            read_view(view);
        }
        const struct image image = read_view(view);
        first_count = p == 0 ? count_drawn(image) : first_count;
        assert_in_range(count_drawn(image), first_count * 99 / 100, first_count * 101 / 100);
        assert_in_range(first_count, AUX_HEIGHT * AUX_HEIGHT / 4, AUX_HEIGHT * AUX_HEIGHT);
        assert_int_equal(count_drawn((struct image){AUX_WIDTH, 1, image.rgba}), 0);
        assert_int_equal(
            count_drawn((struct image){AUX_WIDTH, 1, image_pixel(image, 0, AUX_HEIGHT - 1)}), 0);

        draw_nothing(view);
        assert_view(baton_view_close(&view));
    }
}

// A wall, with a grid of points and a line through it. Each of its arrays is on the GPU if its bit
// is set.
static struct image draw_three_shapes(baton_view *view, int on_gpu)
{
    static const int32_t corners[] = {-2, -2, 3, -2, -2, 2, 3, 2};
    static const uint16_t faces[] = {0, 1, 2, 1, 3, 2};
    static const double colour[] = {1, 0.4, 0};
    static double grid[9][11][4];
    for (int i = 0; i < 99; i++)
        memcpy(grid[i / 11][i % 11],
               (double[]){i % 11 * 0.51 - 3, (i - i % 11) * 0.043 - 2, i % 2 - 0.5, NAN},
               sizeof **grid);
    struct block *blocks[] = {
        copy_of(corners, sizeof corners, on_gpu & 1), copy_of(colour, sizeof colour, on_gpu & 2),
        copy_of(faces, sizeof faces, on_gpu & 4), copy_of(grid, sizeof grid, on_gpu & 1)};
    const baton_view_array positions = {blocks[3]->address, BATON_VIEW_FLOAT64,
                                        .shape = {9, 11, 4}};
    const baton_view_shapes wall = {{blocks[0]->address, BATON_VIEW_INT32, .shape = {4, 2}},
                                    {blocks[1]->address, BATON_VIEW_FLOAT64, .shape = {1, 3}},
                                    {blocks[2]->address, BATON_VIEW_UINT16, .shape = {2, 3}},
                                    .name = "wall"};
    const baton_view_shapes dots = {positions,
                                    {grid, BATON_VIEW_FLOAT64, {9, 11, 1}, (int64_t[]){44, 4, 1}},
                                    .point_size = 5,
                                    .scale =
                                        &(baton_view_scale){.is_auto = true, .colormap = "viridis"},
                                    .name = "dots"};
    assert_view(baton_view_geometry(view, &wall, NULL, 0));
    assert_view(baton_view_geometry(view, &dots, NULL, 0));
    assert_view(
        baton_view_lines(view, &(baton_view_shapes){positions, .name = "line"}, NULL, NULL, 0));
    assert_view(baton_view_set_camera(view, NULL)); // Otherwise it may have framed the wall alone.
    const struct image image = read_view(view);
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        block_drop(&blocks[i]);
    return image;
}

TEST(several_shapes_are_the_same_from_any_mix_of_memories)
{
    baton_view *reference = open_view("cpu", AUX_WIDTH, AUX_HEIGHT);
    const struct image expected = draw_three_shapes(reference, 0);
    assert_in_range(count_drawn(expected), 5000, 20000);
    FOR_EACH_PATH (path) {
        baton_view *view = open_view(*path, AUX_WIDTH, AUX_HEIGHT);
        for (int on_gpu = 7; on_gpu >= 0; on_gpu--)
            assert_true(share_within(draw_three_shapes(view, on_gpu), expected, 1) > 0.999);

        // The others stay as they were while one comes, and goes.
        assert_view(baton_view_geometry(
            view, &(baton_view_shapes){{(float[]){0, 0, 0.5f}, .shape = {1, 3}}, .point_size = 30},
            NULL, 0));
        assert_true(share_within(read_view(view), expected, 1) < 0.995);
        assert_view(baton_view_remove(view, NULL));
        assert_true(share_within(read_view(view), expected, 1) > 0.999);
        assert_view(baton_view_close(&view));
    }
    assert_view(baton_view_close(&reference));
}

TEST(a_point_projected_by_hand_is_where_it_is_drawn_for_each_up_axis)
{
    static const float point[] = {0.43f, -0.61f, 0.27f};
    for (int i = 0; i < 2 * UP_AXIS_COUNT; i++) {
        const baton_view_params params = {AUX_WIDTH,
                                          AUX_HEIGHT,
                                          BATON_VIEW_HEADLESS,
                                          .path = i % 2 ? "gl" : "vulkan",
                                          .up = up_names[i / 2],
                                          .fov = 60};
        baton_view *view = NULL;
        assert_view(baton_view_open(&params, &view));
        assert_view(baton_view_look_at(view, (double[]){2, 1, -3}, (double[]){0, 0.1, 0}));
        draw(view, (baton_view_shapes){{point, .shape = {1, 3}}, .point_size = 1},
             (size_t[]){sizeof point, 0, 0}, true);
        const baton_view_state now = baton_view_get_state(view);
        const baton_view_pose pose = baton_view_pose_of(&now);
        double seen[3] = {0};
        for (int j = 0; j < 9; j++)
            seen[j / 3] += pose.camera_to_world[j % 3][j / 3] *
                           (point[j % 3] - pose.camera_to_world[j % 3][3]);
        const struct image image = read_view(view);
        const double x = pose.intrinsics[0][0] * seen[0] / seen[2] + pose.intrinsics[0][2];
        const double y = pose.intrinsics[1][1] * seen[1] / seen[2] + pose.intrinsics[1][2];
        assert_int_equal(count_drawn(image), 1);
        assert_memory_not_equal(image_pixel(image, (int)x, (int)y), background, 4);
        assert_view(baton_view_close(&view));
    }
}

TEST(a_triangle_with_a_bad_index_or_corner_is_left_out)
{
    static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, NAN, 0, 0, -1, -1, 0};
    static const int64_t indices[] = {0, 1, 2,        4, 1, 3,       4, 1, 5,
                                      4, 1, -1,       4, 1, 1 << 28, 4, 1, INT64_C(1) << 32,
                                      4, 1, INT32_MAX};
    FOR_EACH_PATH (path) {
        baton_view *view = open_view(*path, AUX_WIDTH, AUX_HEIGHT);
        baton_view_shapes shapes = {{corners, .shape = {5, 3}},
                                    .triangles = {indices, BATON_VIEW_INT64, .shape = {1, 3}}};
        draw(view, shapes, (size_t[]){sizeof corners, 0, sizeof indices}, path != view_paths);
        const int good = count_drawn(read_view(view));
        shapes.triangles.shape[0] = COUNT_OF(indices) / 3;
        draw(view, shapes, (size_t[]){sizeof corners, 0, sizeof indices}, path != view_paths);
        assert_true(good > 100 && count_drawn(read_view(view)) == good);
        shapes.triangles.shape[0] = 0;
        draw(view, shapes, (size_t[]){sizeof corners, 0, 0}, false);
        assert_int_equal(count_drawn(read_view(view)), 0);

        shapes.colors = (baton_view_array){corners, .shape = {4, 3}};
        assert_view_error(baton_view_geometry(view, &shapes, NULL, 0), BATON_VIEW_INVALID_ARGUMENT,
                          "4 colours for 5");
        assert_view(baton_view_close(&view));
    }
}

int main(void)
{
    skip_all_without_gpu();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_triangle_has_its_pixels_and_depths_from_either_side),
        cmocka_unit_test(the_nearest_point_has_its_own_colour_and_size),
        cmocka_unit_test(the_camera_frames_any_scale_anywhere_and_any_count),
        cmocka_unit_test(several_shapes_are_the_same_from_any_mix_of_memories),
        cmocka_unit_test(a_point_projected_by_hand_is_where_it_is_drawn_for_each_up_axis),
    };
    // Were the shader's check wrong, a real GPU could fault.
    const struct CMUnitTest for_stand_in[] = {
        cmocka_unit_test(a_triangle_with_a_bad_index_or_corner_is_left_out)};
    return cmocka_run_group_tests(tests, NULL, NULL) +
           (is_on_stand_in() ? cmocka_run_group_tests(for_stand_in, NULL, NULL) : 0);
}
