// The gl, inline and copy paths against the vulkan path, and the switches between them.
#include "hardware/gpu_test.h"
#include "support/gl_registration.h"
#include "support/paths.h"

#define GPU_PATHS "vulkan gl inline copy"

TEST(pictures_match_the_vulkan_path_at_any_size)
{
    check_paths_agree(GPU_PATHS, "scene.jpg --plain", 0);
    check_paths_agree(GPU_PATHS, "scene.hdr --size 1x1", 1);
    check_paths_agree(GPU_PATHS, "scene.hdr --size 128x4 --tonemap aces", 1);
    check_paths_agree(GPU_PATHS, "scene.hdr --size 515x201 --tonemap agx --bloom 1", 1);
    check_paths_agree(GPU_PATHS, "scene.hdr --size 1921x1081", 1);
}

TEST(opengl_draws_the_scene_as_vulkan_does)
{
    assert_runs("baton render --path vulkan --frames 30 -o vulkan.png & "
                "baton render --path gl --frames 30 --validate -o gl.png && wait $!");
    const struct image vulkan = image_load("vulkan.png");
    const struct image gl = image_load("gl.png");
    assert_near(share_within(vulkan, gl, 2), 1, 0.005);
    free(vulkan.rgba);
    free(gl.rgba);
}

TEST(ten_thousand_frames_of_each_are_valid_and_never_stale)
{
    assert_contains(
        assert_runs(
            "baton render scene.hdr --path gl --cycle 10000 --frames 30000 --verify --validate")
            ->out,
        "on the gl, inline and copy paths");
    static const int runs[][2] = {{1, 0}, {3, 1}, {8, 7}};
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        assert_runs("baton render scene.hdr --path gl --cycle 300 --frames 900 --verify --validate "
                    "--timings t.csv --in-flight %d --lag %d",
                    runs[i][0], runs[i][1]);
}

TEST(switches_carry_time_and_exposure)
{
    check_switches_carry_the_exposure("vulkan", 1);
}

TEST(textures_are_mapped_in_turn)
{
    check_gl_registration();
}

TEST(every_effect_matches_on_every_path)
{
    check_paths_agree(GPU_PATHS, "scene.jpg --plain --blur box:14", 1);
    check_paths_agree(GPU_PATHS, "scene.hdr --blur gauss:9 --lut $BATON_ASSETS/dusk.cube", 1);
    check_paths_agree(
        GPU_PATHS,
        "scene.hdr --size 515x201 --blur disc:5 --lut $BATON_ASSETS/dusk.cube --sharpen 0.5", 2);
}

TEST(transparency_and_an_exr_match_on_every_path)
{
    check_paths_agree(GPU_PATHS, "cutout.png", 0);
    check_paths_agree(GPU_PATHS, "cutout.png --size 515x201 --exposure auto --bloom 0.5", 1);
    check_paths_agree(GPU_PATHS, "cutout.png --blur disc:5 --sharpen 0.5", 2);
    check_paths_keep_the_light(GPU_PATHS, "scene.hdr");
    check_paths_keep_the_light(GPU_PATHS, "cutout.png --blur box:3 --bloom 0.5");
}

// It moves the picture a pixel a frame, swaps red and blue, and goes before the exposure.
TEST(a_users_kernel_runs_first_on_every_path)
{
    static const char kernel[] =
        "__device__ float3 shade(float2 position, Image input, float time) {\n"
        "    const float3 c = input.sample(position - float2{roundf(60 * time), 0});\n"
        "    return float3{c.z, c.y, c.x} * 4;\n"
        "}\n";
    write_file("slide.cu", kernel, strlen(kernel));
    assert_contains(assert_runs("baton render scene.jpg --plain --kernel slide.cu --exposure -2 "
                                "--cycle 1 --frames 4 --validate -o slid%%d.png")
                        ->out,
                    "on the vulkan, gl, inline and copy paths");
    const struct image still = image_load("scene.jpg");
    for (int frame = 0; frame < 4; frame++) {
        char name[32];
        snprintf(name, sizeof name, "slid%d.png", frame);
        const struct image slid = image_load(name);
        for (int i = 0; i < still.width * still.height; i++) {
            const int x = i % still.width;
            const uint8_t *from = image_pixel(still, x > frame ? x - frame : 0, i / still.width);
            assert_memory_equal(image_pixel(slid, x, i / still.width),
                                ((uint8_t[]){from[2], from[1], from[0], 255}), 4);
        }
        free(slid.rgba);
    }
    free(still.rgba);
}

// Red counts the frames, green is whether a picture is all sky, and blue is the mouse and the
// maths.
TEST(a_users_kernel_gets_its_last_result_the_sky_and_the_mouse)
{
    static const char kernel[] =
        "__device__ float3 shade(float2 p, Image in, float) {\n"
        "    const bool is_sky = isinf(in.depth(p.x, p.y)) && length(in.normal(p.x, p.y)) == 0 &&\n"
        "                        length(in.motion(p.x, p.y)) == 0;\n"
        "    const bool is_right = distance(in.mouse, in.size() / 2) == 0 && !in.mouse_is_down &&\n"
        "        mod(-1.0f, 4.0f) == 3 && cross(float3{1, 0, 0}, float3{0, 1, 0}).z == 1 &&\n"
        "        reflect(float2{1, -1}, float2{0, 1}).y == 1 && step(2.0f, float4{1, 3}).y == 1;\n"
        "    return {in.previous.at(p.x, p.y).x + 0.125f, float(is_sky), float(is_right)};\n"
        "}\n";
    write_file("count.cu", kernel, strlen(kernel));
    for (const char **path = (const char *[]){"vulkan", "gl", "copy", "inline", NULL}; *path;
         path++) {
        assert_runs("baton render scene.jpg --kernel count.cu --frames 4 --path %s -o count.png",
                    *path);
        const struct image image = image_load("count.png");
        for (int i = 0; i < image.width * image.height; i++)
            assert_memory_equal(&image.rgba[4 * (size_t)i], ((uint8_t[]){188, 255, 255}), 3);
        free(image.rgba);
    }
}

int main(void)
{
    skip_all_without_gpu();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_match_the_vulkan_path_at_any_size),
        cmocka_unit_test(opengl_draws_the_scene_as_vulkan_does),
        cmocka_unit_test(ten_thousand_frames_of_each_are_valid_and_never_stale),
        cmocka_unit_test(switches_carry_time_and_exposure),
        cmocka_unit_test(textures_are_mapped_in_turn),
        cmocka_unit_test(every_effect_matches_on_every_path),
        cmocka_unit_test(transparency_and_an_exr_match_on_every_path),
        cmocka_unit_test(a_users_kernel_runs_first_on_every_path),
        cmocka_unit_test(a_users_kernel_gets_its_last_result_the_sky_and_the_mouse),
    };
    return cmocka_run_group_tests(tests, write_pictures, leave_scratch_folder);
}
