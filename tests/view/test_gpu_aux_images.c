// The built-in scene's depth, normals and motion, against what the camera says they must be.
#include "view/views.h"

static const baton_view_camera before = {0.2, 0.3, 17, {0, 1.75, 0}};
static const baton_view_camera now = {0.21, 0.29, 17.2, {0.05, 1.75, 0}};
static struct aux_images images, on_vulkan;

// The camera's axes and place are worked out here afresh.
static void axes_of(const baton_view_camera *camera, double axes[3][3], double eye[3])
{
    const double sy = sin(camera->yaw), cy = cos(camera->yaw), sp = sin(camera->pitch),
                 cp = cos(camera->pitch);
    memcpy(axes, (double[3][3]){{cy, 0, -sy}, {sp * sy, -cp, sp * cy}, {-cp * sy, -sp, -cp * cy}},
           sizeof(double[3][3]));
    for (int i = 0; i < 3; i++)
        eye[i] = camera->target[i] - camera->distance * axes[2][i];
}

// Its component along the camera's axis is 1.
static void ray_through(int x, int y, double ray[3], double eye[3])
{
    double axes[3][3];
    axes_of(&now, axes, eye);
    for (int i = 0; i < 3; i++)
        ray[i] = axes[2][i] + (axes[0][i] * (x + 0.5 - AUX_WIDTH / 2.0) +
                               axes[1][i] * (y + 0.5 - AUX_HEIGHT / 2.0)) /
                                  focal_pixels();
}

// How far a pixel's motion is from that of something still, at its depth.
static double own_motion(int x, int y)
{
    const double depth = images.depth[y][x];
    double ray[3], eye[3], axes[3][3], old_eye[3], seen[3] = {0};
    ray_through(x, y, ray, eye);
    axes_of(&before, axes, old_eye);
    for (int i = 0; i < 9; i++)
        seen[i / 3] += axes[i / 3][i % 3] * (ray[i % 3] + (eye[i % 3] - old_eye[i % 3]) / depth);
    return hypot(seen[0] / seen[2] * focal_pixels() + AUX_WIDTH / 2.0 - (x + 0.5) -
                     half_to_float(images.motion[y][x][0]),
                 seen[1] / seen[2] * focal_pixels() + AUX_HEIGHT / 2.0 - (y + 0.5) -
                     half_to_float(images.motion[y][x][1]));
}

static void check_against_camera(void)
{
    int sky = 0, floor = 0, objects = 0, moving = 0;
    for (int i = 0; i < AUX_WIDTH * AUX_HEIGHT; i++) {
        const int x = i % AUX_WIDTH, y = i / AUX_WIDTH;
        const uint16_t *normal = images.normal[y][x];
        const double length = hypotf(hypotf(half_to_float(normal[0]), half_to_float(normal[1])),
                                     half_to_float(normal[2]));
        double ray[3], eye[3];
        ray_through(x, y, ray, eye);
        const double to_floor = ray[1] < 0 ? -eye[1] / ray[1] : INFINITY;
        const bool is_sky = isinf(images.depth[y][x]);
        const bool is_floor =
            half_to_float(normal[1]) == 1 && fabs(images.depth[y][x] / to_floor - 1) < 1e-3;
        if (fabs(ray[1]) < 0.01) // At the horizon, a hair's breadth is any distance.
            continue;
        assert_near(length, !is_sky, 0.002);
        assert_true(!is_sky || ray[1] > 0);
        if (is_sky || (is_floor && (x < 40 || x > AUX_WIDTH - 40)))
            assert_near(own_motion(x, y), 0, 0.01);
        if (!is_sky && !is_floor) // The island and the lamps are within 8 of the middle.
            assert_near(images.depth[y][x], 17, 8);
        sky += is_sky, floor += is_floor, objects += !is_sky && !is_floor;
        moving += own_motion(x, y) > 0.02;
        assert_true(own_motion(x, y) < 2); // Nothing is faster than the lamps.
    }
    assert_true(sky > 1000 && floor > 20000 && objects > 5000 && moving > 2000);
}

// The two APIs may put their first samples in different places, so edges differ.
static void check_against_vulkan(void)
{
    int alike = 0;
    for (int i = 0; i < AUX_WIDTH * AUX_HEIGHT; i++) {
        const int x = i % AUX_WIDTH, y = i / AUX_WIDTH;
        bool is_alike = fabsf(1 / images.depth[y][x] - 1 / on_vulkan.depth[y][x]) < 1e-3;
        for (int c = 0; c < 2; c++)
            is_alike &= fabsf(half_to_float(images.motion[y][x][c]) -
                              half_to_float(on_vulkan.motion[y][x][c])) < 0.1;
        alike += is_alike;
    }
    print_message("%.2f%% of the pixels agree with the first path's\n",
                  100.0 * alike / (AUX_WIDTH * AUX_HEIGHT));
    assert_true(alike > 0.97 * AUX_WIDTH * AUX_HEIGHT);
}

TEST(they_follow_the_camera_and_agree_between_the_apis)
{
    FOR_EACH_PATH (path) {
        baton_view *view = open_view(*path, AUX_WIDTH, AUX_HEIGHT);
        assert_view(baton_view_set_camera(view, &before));
        assert_view(baton_view_render(view, NULL));
        assert_view(baton_view_set_camera(view, &now));
        render_aux_images(view, &images);
        assert_view(baton_view_close(&view));
        check_against_camera();
        if (path == view_paths)
            on_vulkan = images;
        check_against_vulkan();
    }
}

int main(void)
{
    skip_all_without_gpu();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_follow_the_camera_and_agree_between_the_apis)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
