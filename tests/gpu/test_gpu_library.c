// libbaton as a renderer with its own submits and stream would use it.
#include <pthread.h>

#include "core/validation.h"
#include "cuda/description.h"
#include "gpu/gpu_test.h"
#include "support/shell.h"
#include "vulkan/commands.h"
#include "vulkan/resources.h"

static struct gpu gpu;
static baton_context_params device_params;
static baton_context *context;
static CUstream stream;

static int start_both_apis(void **state)
{
    (void)state;
    assert_ok(gpu_create(&gpu, &(struct instance_params){.validate = true},
                         &(struct adapter_choice){.cuda_index = cuda_index_of}));
    device_params = interop_params_for(&gpu);
    assert_baton(baton_context_create(&device_params, &context));
    assert_ok(cuda_load());
    assert_ok(CU(cuCtxSetCurrent, baton_context_cuda_context(context)));
    assert_ok(CU(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING));
    return 0;
}

// A test of its own, since cmocka does not count a failure in a group's teardown.
TEST(everything_closes_with_no_validation_report)
{
    assert_ok(CU(cuStreamDestroy, stream));
    baton_context_destroy(&context);
    gpu_destroy(&gpu);
    assert_ok(validation_verdict());
}

// Vulkan writes one pattern and CUDA reads it; CUDA writes another and Vulkan reads that.
static void round_trip(const baton_image_params *params, size_t pixel_bytes)
{
    const struct extent size = {params->width, params->height};
    const size_t bytes = extent_pixels(size) * pixel_bytes;
    struct gpu_buffer vulkan_side = {0};
    assert_ok(gpu_host_buffer_create(&gpu, bytes, &vulkan_side));
    uint8_t *seen = malloc(bytes);
    uint8_t *reply = malloc(bytes);
    require(seen && reply, "out of memory");
    uint32_t seed = size.width;
    for (size_t i = 0; i < bytes; i++) {
        ((uint8_t *)vulkan_side.mapped)[i] = (uint8_t)next_random(&seed);
        reply[i] = (uint8_t)next_random(&seed);
    }

    baton_resource shared = {.layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};
    baton_handoff handoff = {.resources = &shared, .resource_count = 1, .value = 101};
    assert_baton(baton_image_create(context, params, &shared.image));
    assert_baton(baton_semaphore_create(context, &(baton_semaphore_params){.initial_value = 100},
                                        &handoff.semaphore));
    VkImage image = baton_image_vulkan_image(shared.image);
    CUarray array = baton_image_cuda_array(shared.image);
    VkCommandBuffer before, after;
    assert_ok(gpu_allocate_commands(&gpu, &before));
    assert_ok(gpu_allocate_commands(&gpu, &after));

    struct submit submit = {.signal_count = 1};
    assert_ok(gpu_begin(before));
    record_upload(before, vulkan_side.handle, image, size);
    assert_baton(
        baton_vulkan_release(&handoff, before, gpu.adapter.queue_family, &submit.signals[0]));
    assert_ok(gpu_submit(&gpu, before, &submit));

    assert_baton(baton_cuda_acquire(&handoff, stream));
    copy_array(array, seen, size.width * pixel_bytes, size.height, false, stream);
    assert_ok(CU(cuStreamSynchronize, stream));
    assert_true(memcmp(seen, vulkan_side.mapped, bytes) == 0);
    copy_array(array, reply, size.width * pixel_bytes, size.height, true, stream);
    handoff.value++;
    assert_baton(baton_cuda_release(&handoff, stream));

    submit = (struct submit){.wait_count = 1};
    shared.layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    assert_ok(gpu_begin(after));
    assert_baton(baton_vulkan_acquire(&handoff, after, gpu.adapter.queue_family, &submit.waits[0]));
    record_download(after, image, vulkan_side.handle, size);
    assert_ok(gpu_submit(&gpu, after, &submit));
    gpu_drain(&gpu);
    assert_true(memcmp(reply, vulkan_side.mapped, bytes) == 0);

    assert_ok(CU(cuStreamSynchronize, stream));
    baton_image_destroy(&shared.image);
    baton_semaphore_destroy(&handoff.semaphore);
    gpu_buffer_destroy(&gpu, &vulkan_side);
    free(seen);
    free(reply);
}

TEST(every_byte_crosses_both_ways)
{
    static const struct {
        VkFormat format;
        size_t pixel_bytes;
    } formats[] = {{VK_FORMAT_R8G8B8A8_UNORM, 4},
                   {VK_FORMAT_R16G16B16A16_SFLOAT, 8},
                   {VK_FORMAT_R32G32B32A32_SFLOAT, 16}};
    static const struct extent sizes[] = {{1, 1}, {128, 4}, {515, 201}, {1921, 1081}};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        for (size_t j = 0; j < COUNT_OF(sizes); j++) {
            baton_image_params params = {
                .width = sizes[j].width, .height = sizes[j].height, .format = formats[i].format};
            round_trip(&params, formats[i].pixel_bytes);
            params.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                           VK_IMAGE_USAGE_TRANSFER_DST_BIT;
            round_trip(&params, formats[i].pixel_bytes);
        }
    }
}

TEST(imports_leave_no_fd_behind)
{
    const baton_image_params params = {.width = 64, .height = 64};
    round_trip(&params, 8);
    const int before = count_open_fds();
    for (int i = 0; i < 20; i++)
        round_trip(&params, 8);
    assert_int_equal(count_open_fds(), before);
}

// Returns its argument if all went well.
static void *use_with_no_current_context(void *get_current)
{
    baton_context_params params = device_params;
    params.cuda_context = baton_context_cuda_context(context);
    baton_context *borrowed = NULL;
    baton_image *image = NULL;
    const bool is_created =
        baton_context_create(&params, &borrowed) == BATON_OK &&
        baton_image_create(borrowed, &(baton_image_params){.width = 8, .height = 8}, &image) ==
            BATON_OK;
    baton_context_destroy(&borrowed); // Before its image, which keeps it alive.
    baton_image_destroy(&image);

    CUcontext current = params.cuda_context;
    const CUresult asked = (*(PFN_cuCtxGetCurrent_v4000 *)get_current)(&current);
    return is_created && asked == CUDA_SUCCESS && !current ? get_current : NULL;
}

TEST(another_thread_can_use_the_callers_context_and_keeps_its_own)
{
    baton_cuda_function function = NULL;
    assert_baton(baton_cuda_load_function("cuCtxGetCurrent", 4000, &function));
    PFN_cuCtxGetCurrent_v4000 get_current = (PFN_cuCtxGetCurrent_v4000)function;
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
    baton_cuda_function function = NULL;
    assert_int_equal(baton_cuda_load_function("cuAbsent", 2000, &function),
                     BATON_ERROR_UNSUPPORTED);
}

int main(void)
{
    skip_all_without_gpu();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_byte_crosses_both_ways),
        cmocka_unit_test(imports_leave_no_fd_behind),
        cmocka_unit_test(another_thread_can_use_the_callers_context_and_keeps_its_own),
        cmocka_unit_test(devices_are_matched_by_uuid_and_functions_by_name),
        cmocka_unit_test(everything_closes_with_no_validation_report),
    };
    return cmocka_run_group_tests(tests, start_both_apis, NULL);
}
