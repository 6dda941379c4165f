// libbaton as a renderer with its own submits and stream would use it.
#include <pthread.h>

#include "hardware/both_apis.h"

#include <baton/gl.h>

#include "gpu/gl/headless.h"

#include "probe.fatbin.h"

static float red_of(uint32_t level, uint32_t layer)
{
    return (float)(level + 8 * layer) / 64;
}

// Each level of each layer gets a colour of its own, and CUDA then gets the image.
static baton_image *paint(baton_image_params params, VkClearColorValue colour, bool varies)
{
    baton_resource shared = {.layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};
    baton_handoff handoff = {.resources = &shared, .resource_count = 1, .value = 1};
    struct submit submit = {.signal_count = 1};
    params.width = params.height = 16;
    assert_baton(baton_image_create(context, &params, &shared.image));
    assert_baton(baton_semaphore_create(context, NULL, &handoff.semaphore));
    VkImage image = baton_image_vulkan_image(shared.image);

    assert_ok(gpu_begin(gpu.setup_commands));
    record_all_into_copy_target(gpu.setup_commands, image, VK_IMAGE_ASPECT_COLOR_BIT);
    for (uint32_t i = 0; i < params.mip_levels * params.layers; i++) {
        const VkImageSubresourceRange one = {VK_IMAGE_ASPECT_COLOR_BIT, i / params.layers, 1,
                                             i % params.layers, 1};
        if (varies)
            colour.float32[0] = red_of(one.baseMipLevel, one.baseArrayLayer);
        vkCmdClearColorImage(gpu.setup_commands, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                             &colour, 1, &one);
    }
    assert_baton(baton_vulkan_release(&handoff, gpu.setup_commands, gpu.adapter.queue_family,
                                      submit.signals));
    assert_ok(gpu_submit(&gpu, gpu.setup_commands, &submit));
    assert_baton(baton_cuda_acquire(&handoff, stream));
    assert_ok(CU(cuStreamSynchronize, stream));
    gpu_drain(&gpu);
    baton_semaphore_destroy(&handoff.semaphore);
    return shared.image;
}

static const float *probe(const char *kernel_name, unsigned long long object, float level,
                          int layer)
{
    static float texel[4];
    CUmodule module = NULL;
    CUfunction kernel = NULL;
    CUdeviceptr out = 0;
    assert_ok(CU(cuModuleLoadData, &module, probe_fatbin));
    assert_ok(CU(cuModuleGetFunction, &kernel, module, kernel_name));
    assert_ok(CU(cuMemAlloc, &out, sizeof texel));
    assert_ok(CU(cuLaunchKernelEx, &(CUlaunchConfig){1, 1, 1, 1, 1, 1, .hStream = stream}, kernel,
                 (void *[]){&object, &level, &layer, &out}, NULL));
    assert_ok(CU(cuMemcpyDtoHAsync, texel, out, sizeof texel, stream));
    assert_ok(CU(cuStreamSynchronize, stream));
    assert_ok(CU(cuMemFree, out));
    assert_ok(CU(cuModuleUnload, module));
    return texel;
}

TEST(a_texture_reaches_every_level_layer_and_face)
{
    static const struct {
        const char *kernel;
        baton_image_params params;
    } shapes[] = {
        {"flat", {.mip_levels = 5, .layers = 1}},
        {"solid", {.mip_levels = 1, .layers = 1, .depth = 4}},
        {"layered", {.mip_levels = 3, .layers = 4}},
        {"layered", {.mip_levels = 1, .layers = 1, .flags = BATON_IMAGE_LAYERED}},
        {"cube",
         {.mip_levels = 3, .layers = 6, .create_flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT}},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const baton_image_params *params = &shapes[i].params;
        baton_image *image = paint(*params, (VkClearColorValue){{0, 7}}, true);
        for (uint32_t level = 0; level < params->mip_levels; level++) {
            for (uint32_t layer = 0; layer < params->layers; layer++) {
                const float *texel = probe(shapes[i].kernel, baton_image_cuda_texture(image),
                                           (float)level, (int)layer);
                assert_near(texel[0], red_of(level, layer), 0);
                assert_near(texel[1], 7, 0);
            }
        }
        assert_null(baton_image_cuda_level_array(image, params->mip_levels));
        baton_image_destroy(&image);
    }
}

TEST(kernels_read_each_kind_of_format_as_the_header_says)
{
    static const struct {
        const char *kernel;
        VkFormat format;
        VkClearColorValue colour;
        float expected[3];
    } cases[] = {
        {"flat", VK_FORMAT_R8G8B8A8_UNORM, {{1, 0.2f, 0}}, {1, 0.2f, 0}},
        {"flat", VK_FORMAT_B8G8R8A8_UNORM, {{1, 0.2f, 0}}, {0, 0.2f, 1}},
        {"flat", VK_FORMAT_R8G8B8A8_SRGB, {{1, 0.2f, 0}}, {1, 0.2f, 0}},
        {"bytes", VK_FORMAT_B8G8R8A8_SRGB, {{1, 0.2016f, 0}}, {0, 124, 255}},
        {"flat", VK_FORMAT_R16G16B16A16_SNORM, {{-1, 0.5f, 0}}, {-1, 0.5f, 0}},
        {"integers", VK_FORMAT_R16G16B16A16_SINT, {.int32 = {-300, 5, 9}}, {-300, 5, 9}},
        {"integers", VK_FORMAT_R32G32B32A32_UINT, {.uint32 = {70000, 5, 9}}, {70000, 5, 9}},
        {"flat", VK_FORMAT_A8B8G8R8_SRGB_PACK32, {{1, 0.2f, 0}}, {1, 0.2f, 0}},
        {"integers",
         VK_FORMAT_A2B10G10R10_UINT_PACK32,
         {.uint32 = {3, 5, 9}},
         {3 | 5 << 10 | 9 << 20}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const baton_image_params params = {.format = cases[i].format, .mip_levels = 2, .layers = 1};
        baton_image *image = paint(params, cases[i].colour, false);
        const bool is_surface = !strcmp(cases[i].kernel, "bytes");
        const float *texel = probe(cases[i].kernel,
                                   is_surface ? baton_image_cuda_level_surface(image, 1)
                                              : baton_image_cuda_texture(image),
                                   1, 0);
        for (int channel = 0; channel < 3; channel++)
            assert_near(texel[channel], cases[i].expected[channel], 0.004);
        baton_image_destroy(&image);
    }
}

static baton_resource map_texture(GLuint texture, GLenum target, GLenum format)
{
    const baton_gl_image_params params = {texture, .target = target, .format = format};
    baton_resource shared = {0};
    assert_baton(baton_gl_image_register(context, &params, &shared.image));
    assert_baton(baton_gl_map(&shared, 1, stream));
    return shared;
}

static void check_gl_slices(const char *kernel, GLenum target, int count)
{
    GLuint texture = 0;
    glCreateTextures(target, 1, &texture);
    const bool is_cube = target == GL_TEXTURE_CUBE_MAP;
    if (is_cube)
        glTextureStorage2D(texture, 1, GL_RGBA32F, 33, 33);
    else
        glTextureStorage3D(texture, 1, GL_RGBA32F, 33, 33, count);
    for (int i = 0; i < count; i++)
        glClearTexSubImage(texture, 0, 0, 0, i, 33, 33, 1, GL_RED, GL_FLOAT,
                           &(float){(float)i + 1});

    baton_resource shared = map_texture(texture, target, 0);
    for (int i = 0; i < count; i++) {
        const uint64_t handle = is_cube ? baton_image_cuda_level_surface(shared.image, (uint32_t)i)
                                        : baton_image_cuda_texture(shared.image);
        assert_near(probe(kernel, handle, 0, i)[0], i + 1, 0);
    }
    assert_baton(baton_gl_unmap(&shared, 1, stream));
    for (int i = 0; is_cube && i < count; i++) {
        float red = 1;
        glGetTextureSubImage(texture, 0, 0, 0, i, 1, 1, 1, GL_RED, GL_FLOAT, sizeof red, &red);
        assert_near(red, -i, 0);
    }
    baton_image_destroy(&shared.image);
    glDeleteTextures(1, &texture);
}

static void check_gl_format(const char *kernel, GLenum format, GLenum channels, float expected)
{
    GLuint texture = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, format, 16, 16);
    glClearTexImage(texture, 0, channels, GL_UNSIGNED_BYTE, (uint8_t[4]){124});
    baton_resource shared = map_texture(texture, 0, format);
    assert_near(probe(kernel, baton_image_cuda_texture(shared.image), 0, 0)[0], expected, 0.004);
    assert_baton(baton_gl_unmap(&shared, 1, stream));
    baton_image_destroy(&shared.image);
    glDeleteTextures(1, &texture);
}

TEST(kernels_reach_each_kind_of_opengl_texture)
{
    struct headless_gl headless = {0};
    assert_ok(
        headless_gl_open(&headless, &(struct headless_gl_params){.cuda_index = cuda_index_of}));
    check_gl_slices("solid", GL_TEXTURE_3D, 4);
    check_gl_slices("layered", GL_TEXTURE_2D_ARRAY, 5);
    check_gl_slices("exchange", GL_TEXTURE_CUBE_MAP, 6);
    check_gl_format("flat", GL_RGBA8, GL_RGBA, 124.0f / 255);
    check_gl_format("flat", GL_SRGB8_ALPHA8, GL_RGBA, 0.2016f);
    check_gl_format("integers", GL_RGBA8UI, GL_RGBA_INTEGER, 124);
    check_gl_format("integers", GL_RGBA32I, GL_RGBA_INTEGER, 124);
    assert_ok(gl_check("the probes"));
    headless_gl_close(&headless);
}

// Returns its argument if all went well.
static void *use_with_no_current_context(void *get_current)
{
    baton_context_params params = device_params;
    params.cuda_context = baton_context_cuda_context(context);
    baton_context *borrowed = NULL;
    baton_image *image = NULL;
    baton_buffer *buffer = NULL;
    const baton_buffer_params in_cuda = {.size = 1, .flags = BATON_BUFFER_ALLOCATE_IN_CUDA};
    const bool is_created =
        baton_context_create(&params, &borrowed) == BATON_OK &&
        baton_buffer_create(borrowed, &in_cuda, &buffer) == BATON_OK &&
        baton_image_create(borrowed, &(baton_image_params){.width = 8, .height = 8}, &image) ==
            BATON_OK;
    baton_context_destroy(&borrowed); // Before its image, which keeps it alive.
    baton_image_destroy(&image);
    baton_buffer_destroy(&buffer);

    CUcontext current = params.cuda_context;
    const CUresult asked = (*(PFN_cuCtxGetCurrent_v4000 *)get_current)(&current);
    return is_created && asked == CUDA_SUCCESS && !current ? get_current : NULL;
}

TEST(another_thread_can_use_the_callers_context_and_keeps_its_own)
{
    PFN_cuCtxGetCurrent_v4000 get_current =
        (PFN_cuCtxGetCurrent_v4000)find_cuda_function("cuCtxGetCurrent", 4000);
    pthread_t thread;
    void *result = NULL;
    assert_int_equal(pthread_create(&thread, NULL, use_with_no_current_context, &get_current), 0);
    assert_int_equal(pthread_join(thread, &result), 0);
    assert_non_null(result);
}

TEST(devices_are_matched_by_uuid_and_functions_by_name)
{
    CUdevice device = -1;
    assert_baton(baton_cuda_find_device(gpu.adapter.ids.deviceUUID, &device));
    assert_int_equal(device, baton_context_cuda_device(context));
    assert_int_equal(baton_cuda_find_device((uint8_t[VK_UUID_SIZE]){1}, &device),
                     BATON_ERROR_NO_DEVICE);
    VkPhysicalDevice found = NULL;
    assert_baton(baton_vulkan_find_device(vkGetInstanceProcAddr, gpu.instance.handle,
                                          baton_context_cuda_device(context), &found));
    assert_ptr_equal(found, gpu.adapter.handle);
    assert_int_equal(
        baton_vulkan_find_device(vkGetInstanceProcAddr, gpu.instance.handle, 99, &found),
        BATON_ERROR_NO_DEVICE);
    baton_cuda_function function = NULL;
    assert_int_equal(baton_cuda_load_function("cuAbsent", 2000, &function),
                     BATON_ERROR_UNSUPPORTED);
}

int main(void)
{
    skip_all_without_gpu();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_texture_reaches_every_level_layer_and_face),
        cmocka_unit_test(kernels_read_each_kind_of_format_as_the_header_says),
        cmocka_unit_test(kernels_reach_each_kind_of_opengl_texture),
        cmocka_unit_test(another_thread_can_use_the_callers_context_and_keeps_its_own),
        cmocka_unit_test(devices_are_matched_by_uuid_and_functions_by_name),
        cmocka_unit_test(everything_closes_with_no_validation_report),
    };
    return cmocka_run_group_tests(tests, start_both_apis, NULL);
}
