// Faults that people meet in interop code, looked for in libbaton, on the stand-in driver.
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include "hardware/both_apis.h"

#include <baton/gl.h>

#include "gpu/cuda/scratch.h"
#include "gpu/gl/headless.h"
#include "gpu/gl/image.h"

struct painting {
    baton_resource shared;
    baton_handoff handoff;
    uint8_t texel[4];
    CUcontext before, after;
    enum status status;
};

static void paint_red(struct painting *painting, VkFormat format)
{
    struct submit submit = {.signal_count = 1};
    painting->shared.layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    painting->handoff = (baton_handoff){&painting->shared, 1, .value = 1};
    assert_baton(baton_image_create(context, &(baton_image_params){1, 1, .format = format},
                                    &painting->shared.image));
    assert_baton(baton_semaphore_create(context, NULL, &painting->handoff.semaphore));

    VkImage image = baton_image_vulkan_image(painting->shared.image);
    assert_ok(gpu_begin(gpu.setup_commands));
    record_all_into_copy_target(gpu.setup_commands, image, VK_IMAGE_ASPECT_COLOR_BIT);
    vkCmdClearColorImage(gpu.setup_commands, image, painting->shared.layout,
                         &(VkClearColorValue){{1, 0, 0, 1}}, 1,
                         &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    assert_baton(baton_vulkan_release(&painting->handoff, gpu.setup_commands,
                                      gpu.adapter.queue_family, submit.signals));
    assert_ok(gpu_submit(&gpu, gpu.setup_commands, &submit));
}

// CUDA must have acquired it.
static void read_and_destroy(struct painting *painting)
{
    const struct scratch image = {baton_image_cuda_array(painting->shared.image), 4, .rows = 1};
    assert_ok(CU(cuMemHostRegister, painting->texel, sizeof painting->texel, 0));
    assert_ok(scratch_download(&image, painting->texel, stream));
    assert_ok(CU(cuStreamSynchronize, stream));
    assert_ok(CU(cuMemHostUnregister, painting->texel));
    gpu_drain(&gpu);
    baton_image_destroy(&painting->shared.image);
    baton_semaphore_destroy(&painting->handoff.semaphore);
}

TEST(red_is_where_the_format_puts_it)
{
    for (int is_bgra = 0; is_bgra < 2; is_bgra++) {
        struct painting painting = {0};
        paint_red(&painting, is_bgra ? VK_FORMAT_B8G8R8A8_UNORM : VK_FORMAT_R8G8B8A8_UNORM);
        assert_baton(baton_cuda_acquire(&painting.handoff, stream));
        read_and_destroy(&painting);
        assert_memory_equal(painting.texel, is_bgra ? "\0\0\xff\xff" : "\xff\0\0\xff", 4);
    }
}

static void *acquire_under_another_context(void *argument)
{
    struct painting *painting = argument;
    CU(cuCtxSetCurrent, painting->before);
    painting->status = BATON(baton_cuda_acquire(&painting->handoff, stream));
    ((PFN_cuCtxGetCurrent_v4000)find_cuda_function("cuCtxGetCurrent", 4000))(&painting->after);
    return NULL;
}

// First with none current, and then with the other GPU's.
TEST(a_worker_thread_can_hand_off_and_keeps_its_own_context)
{
    baton_context *other = NULL;
    const baton_context_params params = {.cuda_device = !baton_context_cuda_device(context)};
    assert_baton(baton_context_create(&params, &other));
    for (int has_own = 0; has_own < 2; has_own++) {
        struct painting painting = {.before = has_own ? baton_context_cuda_context(other) : NULL};
        pthread_t thread;
        paint_red(&painting, VK_FORMAT_R8G8B8A8_UNORM);
        assert_int_equal(pthread_create(&thread, NULL, acquire_under_another_context, &painting),
                         0);
        assert_int_equal(pthread_join(thread, NULL), 0);
        assert_int_equal(painting.status, STATUS_OK);
        assert_ptr_equal(painting.after, painting.before);
        read_and_destroy(&painting);
        assert_int_equal(painting.texel[0], 255);
    }

    baton_context_params mixed = device_params;
    baton_context *none = NULL;
    mixed.cuda_context = baton_context_cuda_context(other);
    assert_error(baton_context_create(&mixed, &none), BATON_ERROR_INVALID_ARGUMENT,
                 "but the Vulkan device is CUDA device");
    baton_context_destroy(&other);
}

TEST(a_format_that_cuda_lacks_is_refused_with_one_that_works)
{
    baton_image *none = NULL;
    baton_image_params params = {8, 8, .format = VK_FORMAT_R8G8B8_UNORM};
    assert_error(baton_image_create(context, &params, &none), BATON_ERROR_UNSUPPORTED,
                 "VkFormat 23");
    assert_contains(baton_error_message(), "R8G8B8A8_UNORM");
    params.format = VK_FORMAT_D32_SFLOAT_S8_UINT;
    assert_error(baton_image_create(context, &params, &none), BATON_ERROR_UNSUPPORTED,
                 "use D32_SFLOAT");

    struct headless_gl headless = {0};
    static const GLenum formats[] = {GL_RGB8, GL_DEPTH_COMPONENT32F};
    assert_ok(headless_gl_open(&headless, &(struct headless_gl_params){0}));
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct gl_image image = {0};
        assert_ok(gl_image_create(&image, (struct extent){8, 8}, formats[i]));
        assert_error(baton_gl_image_register(
                         context, &(baton_gl_image_params){.texture = image.texture}, &none),
                     BATON_ERROR_INVALID_ARGUMENT, "GL_RGBA8 or GL_RGBA16F, not RGB or depth");
        gl_image_destroy(&image);
    }
    baton_gl_image_params texture = {.texture = 1, .target = GL_TEXTURE_2D_MULTISAMPLE};
    assert_error(baton_gl_image_register(context, &texture, &none), BATON_ERROR_UNSUPPORTED,
                 "resolve it");
    texture = (baton_gl_image_params){.texture = 1, .format = GL_R11F_G11F_B10F};
    assert_error(baton_gl_image_register(context, &texture, &none), BATON_ERROR_UNSUPPORTED,
                 "GL_RGBA16F");
    headless_gl_close(&headless);
}

TEST(a_pointer_into_an_image_is_refused)
{
    baton_image *image = NULL;
    baton_buffer *none = NULL;
    baton_exported_memory memory;
    assert_baton(
        baton_image_create(context, &(baton_image_params){.width = 8, .height = 8}, &image));
    assert_baton(baton_image_export(image, &memory));
    assert_error(baton_buffer_import(context, &(baton_buffer_params){.size = 8}, &memory, &none),
                 BATON_ERROR_UNSUPPORTED, "a shared buffer");
    baton_handle_close(&memory.handle);
    baton_image_destroy(&image);
}

// The files take whichever numbers the imports have used and given up.
TEST(destroying_an_import_closes_no_other_file)
{
    struct painting painting = {0};
    int files[8];
    paint_red(&painting, VK_FORMAT_R8G8B8A8_UNORM);
    assert_baton(baton_cuda_acquire(&painting.handoff, stream));
    for (size_t i = 0; i < COUNT_OF(files); i++)
        files[i] = open("/dev/null", O_WRONLY);
    read_and_destroy(&painting);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_true(write(files[i], "row\n", 4) == 4 && close(files[i]) == 0);
}

int main(void)
{
    setenv("STAND_IN_HAS_TWO_GPUS", "1", true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(red_is_where_the_format_puts_it),
        cmocka_unit_test(a_worker_thread_can_hand_off_and_keeps_its_own_context),
        cmocka_unit_test(a_format_that_cuda_lacks_is_refused_with_one_that_works),
        cmocka_unit_test(a_pointer_into_an_image_is_refused),
        cmocka_unit_test(destroying_an_import_closes_no_other_file),
        cmocka_unit_test(everything_closes_with_no_validation_report),
    };
    return cmocka_run_group_tests(tests, start_both_apis, NULL);
}
