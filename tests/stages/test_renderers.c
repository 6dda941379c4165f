// The OpenGL renderer on llvmpipe against the Vulkan renderer on lavapipe, with no path.
#include "files/picture_load.h"
#include "gpu/gl/headless.h"
#include "gpu/vulkan/commands.h"
#include "reference/reference.h"
#include "stages/render/renderer.h"
#include "support/images.h"
#include "support/shell.h"

static struct gpu gpu;
static struct headless_gl headless;

static int start_both(void **state)
{
    assert_ok(gpu_create(&gpu, &(struct instance_params){0}, &(struct adapter_choice){0}));
    assert_ok(headless_gl_open(&headless, &(struct headless_gl_params){0}));
    return enter_scratch_folder(state);
}

static int stop_both(void **state)
{
    headless_gl_close(&headless);
    gpu_destroy(&gpu);
    return leave_scratch_folder(state);
}

static struct image developed(const uint16_t *light, struct extent size)
{
    const struct image image = image_blank((int)size.width, (int)size.height);
    struct reference *reference =
        reference_create(&(struct effects){.exposure_stops = 1}, image.width, image.height);
    reference_run(reference, &(struct reference_frame){.input = light, .output = image.rgba});
    reference_destroy(&reference);
    return image;
}

static struct image draw_with_vulkan(const struct picture *picture, const struct frame *frame)
{
    const struct settings settings = {.picture = picture};
    struct renderer renderer = {0};
    struct gpu_image target = {0};
    struct gpu_buffer light = {0};
    assert_ok(renderer_create(&renderer, &gpu, &settings, true));
    assert_ok(renderer_resize(&renderer, frame->size));
    assert_ok(gpu_frame_image_create(&gpu, frame->size, INPUT, &target));
    assert_ok(
        gpu_host_buffer_create(&gpu, extent_pixels(frame->size) * LINEAR_PIXEL_BYTES, &light));

    assert_ok(gpu_begin(gpu.setup_commands));
    record_transition(gpu.setup_commands, target.handle, USE_DISCARD, USE_STORAGE);
    renderer_draw(&renderer, frame,
                  (struct render_target){gpu.setup_commands,
                                         .vulkan = (struct gpu_image[]){[INPUT] = target}});
    record_transition(gpu.setup_commands, target.handle, USE_STORAGE, USE_COPY_SOURCE);
    record_download(gpu.setup_commands, target.handle, light.handle, frame->size);
    assert_ok(gpu_run_setup(&gpu));

    const struct image image = developed(light.mapped, frame->size);
    gpu_buffer_destroy(&gpu, &light);
    gpu_image_destroy(&gpu, &target);
    renderer_destroy(&renderer);
    return image;
}

static struct image draw_with_opengl(const struct picture *picture, const struct frame *frame)
{
    const struct settings settings = {.picture = picture};
    struct renderer renderer = {0};
    struct gl_image target = {0};
    const size_t bytes = extent_pixels(frame->size) * LINEAR_PIXEL_BYTES;
    uint16_t *light = malloc(bytes);
    assert_ok(renderer_create(&renderer, NULL, &settings, true));
    assert_ok(renderer_resize(&renderer, frame->size));
    assert_ok(gl_image_create(&target, frame->size, GL_RGBA16F));

    renderer_draw(&renderer, frame,
                  (struct render_target){.gl = (struct gl_image[]){[INPUT] = target}});
    glGetTextureImage(target.texture, 0, GL_RGBA, GL_HALF_FLOAT, (GLsizei)bytes, light);
    assert_ok(gl_check("drawing"));

    const struct image image = developed(light, frame->size);
    free(light);
    gl_image_destroy(&target);
    renderer_destroy(&renderer);
    return image;
}

static double share_alike(const struct picture *picture, struct frame frame, int tolerance)
{
    const struct image vulkan = draw_with_vulkan(picture, &frame);
    const struct image opengl = draw_with_opengl(picture, &frame);
    assert_int_equal(opengl.rgba[3], stamp_of(frame.number));
    const double share = share_within(vulkan, opengl, tolerance);
    free(vulkan.rgba);
    free(opengl.rgba);
    return share;
}

TEST(a_picture_is_the_same_at_any_size)
{
    static const struct extent sizes[] = {{160, 90}, {1, 1}, {128, 4}, {37, 61}, {515, 201}};
    struct picture picture = {0};
    write_scene_hdr("scene.hdr", 160, 90);
    assert_ok(picture_load("scene.hdr", FLOATS_AUTO, &picture));
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        assert_near(share_alike(&picture, (struct frame){.number = i, .size = sizes[i]}, 1), 1, 0);
    picture_free(&picture);
}

TEST(the_built_in_scene_is_the_same_from_any_side)
{
    const struct frame frames[] = {
        {.size = {640, 360}, .camera = CAMERA_START},
        {.size = {301, 333}, .seconds = 47, .camera = {.yaw = 2, .pitch = 0.9f, .distance = 8}},
    };
    for (size_t i = 0; i < COUNT_OF(frames); i++)
        assert_near(share_alike(NULL, frames[i], 2), 1, 0.005);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_picture_is_the_same_at_any_size),
        cmocka_unit_test(the_built_in_scene_is_the_same_from_any_side),
    };
    return cmocka_run_group_tests(tests, start_both, stop_both);
}
