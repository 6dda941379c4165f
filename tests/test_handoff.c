// The calls that a hand-off makes. A GPU gives right pixels for many wrong ones, so they are
// checked here, on a context whose function tables only take notes.
#include <fcntl.h>
#include <unistd.h>

#include "buffer.h"
#include "context.h"
#include "image.h"
#include "image_description.h"
#include "platform.h"
#include "shared_semaphore.h"
#include "support/shell.h"

enum {
    FAMILY = 3,
    IMAGES = 20
};

// Programs built against one release run with every later one only while these hold.
#define ASSERT_SIZE(type, bytes) \
    _Static_assert(sizeof(type) == (bytes), "new fields come out of `reserved`")
ASSERT_SIZE(baton_context_params, 256);
ASSERT_SIZE(baton_image_params, 144);
ASSERT_SIZE(baton_semaphore_params, 72);
ASSERT_SIZE(baton_resource, 128);
ASSERT_SIZE(baton_handoff, 96);
ASSERT_SIZE(baton_buffer_params, 144);
ASSERT_SIZE(baton_allocation, 104);
ASSERT_SIZE(baton_exported_memory, 128);

static struct notes {
    VkImageMemoryBarrier2 barriers[2 * IMAGES];
    size_t barrier_count;
    VkBufferMemoryBarrier2 buffer_barrier;
    size_t buffer_barrier_count;
    uint64_t waited_for, signalled;
    int context_depth;
    CUresult cuda_result;
    CUDA_EXTERNAL_MEMORY_HANDLE_DESC import;
    enum {
        LEAVE_FD,
        CLOSE_FD,
        CLOSE_AND_REUSE_FD
    } import_habit;
} notes;

static baton_context context;
static baton_image images[IMAGES];
static baton_resource resources[IMAGES];
static baton_semaphore rendered, processed;
static VkCommandBuffer commands = (VkCommandBuffer)&notes;
static VkSemaphoreSubmitInfo semaphore;
static const CUexternalSemaphore *expected_signal;

static void note_barriers(VkCommandBuffer buffer, const VkDependencyInfo *dependency)
{
    assert_ptr_equal(buffer, commands);
    for (uint32_t i = 0; i < dependency->imageMemoryBarrierCount; i++)
        notes.barriers[notes.barrier_count++ % COUNT_OF(notes.barriers)] =
            dependency->pImageMemoryBarriers[i];
    for (uint32_t i = 0; i < dependency->bufferMemoryBarrierCount;
         i++, notes.buffer_barrier_count++)
        notes.buffer_barrier = dependency->pBufferMemoryBarriers[i];
}

static CUresult push_context(CUcontext pushed)
{
    (void)pushed;
    notes.context_depth++;
    return CUDA_SUCCESS;
}

static CUresult pop_context(CUcontext *popped)
{
    *popped = NULL;
    notes.context_depth--;
    return CUDA_SUCCESS;
}

static CUresult note_wait(const CUexternalSemaphore *semaphores,
                          const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS *params, unsigned count,
                          CUstream stream)
{
    (void)stream;
    assert_true(semaphores == &rendered.import && count == 1 && notes.context_depth == 1);
    notes.waited_for = params->params.fence.value;
    return notes.cuda_result;
}

static CUresult note_signal(const CUexternalSemaphore *semaphores,
                            const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS *params, unsigned count,
                            CUstream stream)
{
    (void)stream;
    assert_true(semaphores == expected_signal && count == 1 && notes.context_depth == 1);
    notes.signalled = params->params.fence.value;
    return notes.cuda_result;
}

static CUresult name_error(CUresult error, const char **name)
{
    (void)error;
    *name = "the test's error";
    return CUDA_SUCCESS;
}

static VkResult export_fd(VkDevice device, const VkMemoryGetFdInfoKHR *info, int *fd)
{
    (void)device, (void)info;
    *fd = open("/dev/null", O_RDWR);
    return VK_SUCCESS;
}

static CUresult note_import(CUexternalMemory *out, const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *import)
{
    (void)out;
    notes.import = *import;
    if (notes.import_habit != LEAVE_FD)
        close(import->handle.fd);
    if (notes.import_habit == CLOSE_AND_REUSE_FD) // As another thread might, for the same file.
        assert_int_equal(open("/dev/null", O_RDWR), import->handle.fd);
    return notes.cuda_result;
}

static VkResult allow_export(VkPhysicalDevice device, const VkPhysicalDeviceImageFormatInfo2 *query,
                             VkImageFormatProperties2 *answer)
{
    (void)device, (void)query;
    VkExternalImageFormatProperties *external = answer->pNext;
    external->externalMemoryProperties.externalMemoryFeatures =
        VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT;
    answer->imageFormatProperties.maxExtent = (VkExtent3D){4096, 4096, 1};
    answer->imageFormatProperties.maxMipLevels = 13;
    answer->imageFormatProperties.maxArrayLayers = 256;
    return VK_SUCCESS;
}

static void allow_storage(VkPhysicalDevice device, VkFormat format, VkFormatProperties *answer)
{
    (void)device;
    answer->optimalTilingFeatures =
        format == VK_FORMAT_B8G8R8A8_SRGB ? 0 : VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;
}

static int reset(void **state)
{
    (void)state;
    notes = (struct notes){0};
    expected_signal = &processed.import;
    context.params = (baton_context_params){0};
    context.cuda_context = (CUcontext)&notes;
    context.vk = (baton_vulkan_driver){
        .vkCmdPipelineBarrier2 = note_barriers,
        .export_memory = (PFN_vkVoidFunction)export_fd,
        .vkGetPhysicalDeviceFormatProperties = allow_storage,
        .vkGetPhysicalDeviceImageFormatProperties2 = allow_export,
    };
    context.cu = (baton_cuda_driver){
        .cuGetErrorName = name_error,
        .cuGetErrorString = name_error,
        .cuCtxPushCurrent = push_context,
        .cuCtxPopCurrent = pop_context,
        .cuWaitExternalSemaphoresAsync = note_wait,
        .cuSignalExternalSemaphoresAsync = note_signal,
        .cuImportExternalMemory = note_import,
    };
    for (int i = 0; i < IMAGES; i++) {
        images[i] = (baton_image){.shared.context = &context, .vulkan_image = (VkImage)&images[i]};
        resources[i] = (baton_resource){.image = &images[i]};
    }
    rendered = (baton_semaphore){.context = &context,
                                 .vulkan = (VkSemaphore)&rendered,
                                 .import = (CUexternalSemaphore)&rendered};
    processed = (baton_semaphore){.context = &context,
                                  .vulkan = (VkSemaphore)&processed,
                                  .import = (CUexternalSemaphore)&processed};
    return 0;
}

#define HANDOFF(on, at) \
    (&(baton_handoff){  \
        .resources = resources, .resource_count = IMAGES, .semaphore = &(on), .value = (at)})

static void check_transfers(int first, uint32_t from, uint32_t to)
{
    for (int i = 0; i < IMAGES; i++) {
        const VkImageMemoryBarrier2 *barrier = &notes.barriers[first + i];
        assert_ptr_equal(barrier->image, &images[i]);
        assert_true(barrier->srcQueueFamilyIndex == from && barrier->dstQueueFamilyIndex == to);
        assert_int_equal(barrier->oldLayout, VK_IMAGE_LAYOUT_GENERAL);
        assert_int_equal(barrier->newLayout, VK_IMAGE_LAYOUT_GENERAL);
    }
}

static void check_transition(int index, const baton_image *image, VkImageLayout from,
                             VkImageLayout to)
{
    const VkImageMemoryBarrier2 *barrier = &notes.barriers[index];
    assert_ptr_equal(barrier->image, image);
    assert_int_equal(barrier->srcQueueFamilyIndex, barrier->dstQueueFamilyIndex);
    assert_true(barrier->oldLayout == from && barrier->newLayout == to);
}

TEST(a_round_trip_releases_waits_signals_and_acquires)
{
    resources[1].layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    resources[2].flags = BATON_RESOURCE_DISCARD;
    for (uint64_t frame = 1; frame <= 3; frame++) {
        assert_int_equal(
            baton_vulkan_release(HANDOFF(rendered, frame), commands, FAMILY, &semaphore), BATON_OK);
        assert_true(semaphore.semaphore == rendered.vulkan && semaphore.value == frame);
        assert_int_equal(notes.barrier_count, 2 + IMAGES);
        check_transition(0, &images[1], resources[1].layout, VK_IMAGE_LAYOUT_GENERAL);
        check_transition(1, &images[2], VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
        check_transfers(2, FAMILY, VK_QUEUE_FAMILY_EXTERNAL);
        notes.barrier_count = 0;

        assert_int_equal(baton_cuda_acquire(HANDOFF(rendered, frame), NULL), BATON_OK);
        assert_int_equal(baton_cuda_release(HANDOFF(processed, frame), NULL), BATON_OK);
        assert_true(notes.waited_for == frame && notes.signalled == frame);
        assert_int_equal(notes.context_depth, 0);

        assert_int_equal(
            baton_vulkan_acquire(HANDOFF(processed, frame), commands, FAMILY, &semaphore),
            BATON_OK);
        assert_true(semaphore.semaphore == processed.vulkan && semaphore.value == frame);
        assert_int_equal(notes.barrier_count, IMAGES + 1);
        check_transfers(0, VK_QUEUE_FAMILY_EXTERNAL, FAMILY);
        check_transition(IMAGES, &images[1], VK_IMAGE_LAYOUT_GENERAL, resources[1].layout);
        notes.barrier_count = 0;
    }
}

static void assert_error(baton_result result, baton_result expected, const char *cause)
{
    assert_int_equal(result, expected);
    assert_contains(baton_error_message(), cause);
}

static void assert_out_of_turn(baton_result result, const char *cause)
{
    assert_error(result, BATON_ERROR_OUT_OF_TURN, cause);
}

TEST(hand_offs_out_of_turn_are_refused_and_change_nothing)
{
    assert_out_of_turn(baton_cuda_acquire(HANDOFF(rendered, 5), NULL), "has not released");
    assert_out_of_turn(baton_cuda_release(HANDOFF(processed, 5), NULL), "Vulkan owns it");
    assert_out_of_turn(baton_vulkan_release(HANDOFF(rendered, 0), commands, FAMILY, &semaphore),
                       "must rise");
    assert_int_equal(notes.barrier_count, 0);

    assert_int_equal(baton_vulkan_release(HANDOFF(rendered, 5), commands, FAMILY, &semaphore),
                     BATON_OK);
    assert_out_of_turn(baton_vulkan_release(HANDOFF(rendered, 6), commands, FAMILY, &semaphore),
                       "no acquire");
    assert_out_of_turn(baton_vulkan_acquire(HANDOFF(rendered, 5), commands, FAMILY, &semaphore),
                       "has not released");
    assert_out_of_turn(baton_cuda_acquire(HANDOFF(rendered, 4), NULL), "released at 5");
    assert_out_of_turn(baton_cuda_acquire(HANDOFF(rendered, 6), NULL), "signals only 5");
    assert_out_of_turn(baton_cuda_acquire(HANDOFF(processed, 5), NULL), "another semaphore");
    assert_int_equal(notes.waited_for + notes.signalled, 0);
    assert_int_equal(baton_cuda_acquire(HANDOFF(rendered, 5), NULL), BATON_OK);
}

TEST(one_semaphore_serves_both_apis_only_in_strict_turns)
{
    expected_signal = &rendered.import;
    const baton_handoff first = {.semaphore = &rendered, .value = 1};
    const baton_handoff reply = {.semaphore = &rendered, .value = 2};
    const baton_handoff next = {.semaphore = &rendered, .value = 3};
    assert_int_equal(baton_vulkan_release(&first, NULL, FAMILY, &semaphore), BATON_OK);
    assert_int_equal(baton_cuda_acquire(&first, NULL), BATON_OK);
    assert_int_equal(baton_cuda_release(&reply, NULL), BATON_OK);
    assert_out_of_turn(baton_vulkan_release(&next, NULL, FAMILY, &semaphore), "overtake");
    assert_int_equal(baton_vulkan_acquire(&reply, NULL, FAMILY, &semaphore), BATON_OK);
    assert_int_equal(baton_vulkan_release(&next, NULL, FAMILY, &semaphore), BATON_OK);
}

TEST(an_abandoned_frame_and_a_replay_can_go_on)
{
    assert_int_equal(baton_vulkan_release(HANDOFF(rendered, 1), commands, FAMILY, &semaphore),
                     BATON_OK);
    for (int i = 0; i < IMAGES; i++)
        baton_image_set_owner(&images[i], BATON_OWNER_VULKAN);
    assert_int_equal(baton_vulkan_release(HANDOFF(rendered, 2), commands, FAMILY, &semaphore),
                     BATON_OK);

    baton_handoff replay = *HANDOFF(rendered, 1);
    replay.flags = BATON_HANDOFF_UNCHECKED;
    assert_int_equal(baton_vulkan_release(&replay, commands, FAMILY, &semaphore), BATON_OK);
    assert_int_equal(baton_cuda_acquire(&replay, NULL), BATON_OK);
}

TEST(a_buffer_changes_hands_among_images)
{
    baton_buffer buffer = {.shared.context = &context, .vulkan_buffer = (VkBuffer)&buffer};
    const VkBufferMemoryBarrier2 *barrier = &notes.buffer_barrier;
    resources[17].buffer = &buffer;
    assert_error(baton_cuda_acquire(HANDOFF(rendered, 1), NULL), BATON_ERROR_INVALID_ARGUMENT,
                 "either");
    resources[17] = (baton_resource){.buffer = &buffer, .flags = BATON_RESOURCE_DISCARD};

    assert_int_equal(baton_vulkan_release(HANDOFF(rendered, 1), commands, FAMILY, &semaphore),
                     BATON_OK);
    assert_true(notes.barrier_count == IMAGES - 1 && notes.buffer_barrier_count == 1);
    assert_true(barrier->buffer == buffer.vulkan_buffer && barrier->size == VK_WHOLE_SIZE);
    assert_true(barrier->srcQueueFamilyIndex == FAMILY &&
                barrier->dstQueueFamilyIndex == VK_QUEUE_FAMILY_EXTERNAL);

    assert_int_equal(baton_cuda_acquire(HANDOFF(rendered, 1), NULL), BATON_OK);
    baton_buffer_set_owner(&buffer, BATON_OWNER_VULKAN);
    assert_out_of_turn(baton_cuda_release(HANDOFF(processed, 1), NULL), "resource 17");
    baton_buffer_set_owner(&buffer, BATON_OWNER_CUDA);
    assert_int_equal(baton_cuda_release(HANDOFF(processed, 1), NULL), BATON_OK);
    assert_int_equal(baton_vulkan_acquire(HANDOFF(processed, 1), commands, FAMILY, &semaphore),
                     BATON_OK);
    assert_int_equal(notes.buffer_barrier_count, 2);
    assert_true(barrier->srcQueueFamilyIndex == VK_QUEUE_FAMILY_EXTERNAL &&
                barrier->dstQueueFamilyIndex == FAMILY);
}

TEST(a_binary_semaphore_has_one_wait_for_each_signal)
{
    rendered.is_binary = true;
    expected_signal = &rendered.import;
    // Its wait is in a graph, which the library never sees.
    const baton_handoff unchecked = {.semaphore = &rendered, .flags = BATON_HANDOFF_UNCHECKED};
    assert_int_equal(baton_vulkan_release(&unchecked, NULL, FAMILY, &semaphore), BATON_OK);

    const baton_handoff bare = {.semaphore = &rendered, .value = 7};
    for (int frame = 0; frame < 3; frame++) {
        assert_out_of_turn(baton_cuda_acquire(&bare, NULL), "before the other API's release");
        assert_int_equal(baton_vulkan_release(&bare, NULL, FAMILY, &semaphore), BATON_OK);
        assert_out_of_turn(baton_vulkan_release(&bare, NULL, FAMILY, &semaphore), "no acquire");
        assert_out_of_turn(baton_cuda_release(&bare, NULL), "no acquire");
        assert_out_of_turn(baton_vulkan_acquire(&bare, NULL, FAMILY, &semaphore),
                           "before the other");
        assert_int_equal(baton_cuda_acquire(&bare, NULL), BATON_OK);
        assert_int_equal(baton_cuda_release(&bare, NULL), BATON_OK);
        assert_int_equal(baton_vulkan_acquire(&bare, NULL, FAMILY, &semaphore), BATON_OK);
        assert_int_equal(semaphore.value + notes.waited_for + notes.signalled, 0);
    }
}

TEST(a_process_with_one_api_checks_its_own_turns)
{
    rendered.vulkan = processed.vulkan = VK_NULL_HANDLE;
    assert_error(baton_vulkan_release(HANDOFF(rendered, 1), commands, FAMILY, &semaphore),
                 BATON_ERROR_INVALID_ARGUMENT, "no Vulkan side");
    for (uint64_t frame = 1; frame <= 3; frame++) {
        assert_out_of_turn(baton_cuda_release(HANDOFF(processed, frame), NULL), "Vulkan owns it");
        assert_int_equal(baton_cuda_acquire(HANDOFF(rendered, frame), NULL), BATON_OK);
        assert_out_of_turn(baton_cuda_acquire(HANDOFF(rendered, frame), NULL), "has not released");
        assert_out_of_turn(baton_cuda_release(HANDOFF(rendered, frame), NULL), "must rise");
        assert_int_equal(baton_cuda_release(HANDOFF(processed, frame), NULL), BATON_OK);
    }
}

static void keep_message(void *user_data, baton_log_level level, const char *message)
{
    assert_int_equal(level, BATON_LOG_ERROR);
    snprintf(user_data, 128, "%s", message);
}

TEST(a_failed_cuda_call_is_named_logged_and_can_be_retried)
{
    char logged[128] = "";
    assert_int_equal(baton_vulkan_release(HANDOFF(rendered, 1), commands, FAMILY, &semaphore),
                     BATON_OK);
    context.params.log = keep_message;
    context.params.log_user_data = logged;
    notes.cuda_result = CUDA_ERROR_INVALID_HANDLE;
    const baton_result result = baton_cuda_acquire(HANDOFF(rendered, 1), NULL);
    context.params = (baton_context_params){0};
    assert_error(result, BATON_ERROR_CUDA,
                 "cuWaitExternalSemaphoresAsync failed: the test's error");
    assert_string_equal(logged, baton_error_message());
    assert_int_equal(notes.context_depth, 0);
    notes.cuda_result = CUDA_SUCCESS;
    assert_int_equal(baton_cuda_acquire(HANDOFF(rendered, 1), NULL), BATON_OK);
}

TEST(bad_arguments_are_refused)
{
    const baton_result invalid = BATON_ERROR_INVALID_ARGUMENT;
    assert_error(baton_cuda_acquire(&(baton_handoff){0}, NULL), invalid, "semaphore");
    assert_error(baton_vulkan_release(HANDOFF(rendered, 1), NULL, FAMILY, &semaphore), invalid,
                 "command buffer");
    resources[7].image = &images[2];
    assert_error(baton_cuda_acquire(HANDOFF(rendered, 1), NULL), invalid, "2 and 7");
    resources[1].flags = 1 << 9;
    assert_error(baton_cuda_acquire(HANDOFF(rendered, 1), NULL), BATON_ERROR_UNSUPPORTED, "newer");
    resources[1].flags = 0;
    resources[0].reserved[5] = 1;
    assert_error(baton_cuda_acquire(HANDOFF(rendered, 1), NULL), BATON_ERROR_UNSUPPORTED, "newer");

    baton_context *created = &context;
    const baton_context_params partial = {.device = (VkDevice)&notes};
    assert_error(baton_context_create(&partial, &created), invalid, "together");
    assert_null(created);
    baton_context_destroy(&created);
}

static baton_result describe(const baton_image_params *params, baton_image_description *out)
{
    context.params.device = (VkDevice)&notes;
    return baton_image_describe(&context, params, VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT, out);
}

static void check_array(baton_image_params params, size_t depth, unsigned flags)
{
    baton_image_description made;
    params.width = params.height = 64;
    assert_int_equal(describe(&params, &made), BATON_OK);
    assert_int_equal(made.cuda.arrayDesc.Depth, depth);
    assert_int_equal(made.cuda.arrayDesc.Flags, CUDA_ARRAY3D_SURFACE_LDST | flags);
    assert_int_equal(made.vulkan.arrayLayers, depth ? depth : 1);
    assert_int_equal(made.cuda.numLevels, made.vulkan.mipLevels);
}

TEST(layers_cubes_and_levels_are_the_same_to_both_apis)
{
    enum {
        cube = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT
    };
    check_array((baton_image_params){.mip_levels = 7}, 0, 0);
    check_array((baton_image_params){.layers = 6}, 6, CUDA_ARRAY3D_LAYERED);
    check_array((baton_image_params){.flags = BATON_IMAGE_LAYERED}, 1, CUDA_ARRAY3D_LAYERED);
    check_array((baton_image_params){.create_flags = cube}, 6, CUDA_ARRAY3D_CUBEMAP);
    check_array((baton_image_params){.create_flags = cube, .layers = 12}, 12,
                CUDA_ARRAY3D_CUBEMAP | CUDA_ARRAY3D_LAYERED);

    baton_image_description made;
    assert_int_equal(describe(&(baton_image_params){131, 77, .mip_levels = 4, .layers = 3}, &made),
                     BATON_OK);
    assert_true(made.vulkan.mipLevels == 4 && made.cuda.numLevels == 8); // For the layers' spacing.

    static const struct {
        baton_image_params params;
        const char *cause;
    } refused[] = {
        {{64, 64, .mip_levels = 8}, "8 mip levels"},
        {{64, 64, .mip_levels = 40}, "40 mip levels"},
        {{64, 64, .layers = 257}, "256 layers"},
        {{64, 32, .create_flags = cube}, "square"},
        {{64, 64, .layers = 7, .create_flags = cube}, "multiple of 6"},
        {{64, 64, .create_flags = VK_IMAGE_CREATE_SPARSE_BINDING_BIT}, "create_flags"},
        {{64, 64, .format = VK_FORMAT_D32_SFLOAT}, "R32_SFLOAT"},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_int_not_equal(describe(&refused[i].params, &made), BATON_OK);
        assert_contains(baton_error_message(), refused[i].cause);
    }
    assert_int_equal(
        describe(&(baton_image_params){8, 8, .format = VK_FORMAT_B8G8R8A8_SRGB}, &made), BATON_OK);
    assert_true(made.read_flags == CU_TRSF_SRGB &&
                !(made.vulkan.usage & VK_IMAGE_USAGE_STORAGE_BIT));
}

TEST(one_description_gives_both_apis_settings)
{
    baton_image_description made;
    baton_image_params params = {.width = 515, .height = 201};
    assert_int_equal(describe(&params, &made), BATON_OK);
    assert_int_equal(made.vulkan.format, VK_FORMAT_R16G16B16A16_SFLOAT);
    assert_int_equal(made.cuda.arrayDesc.Format, CU_AD_FORMAT_HALF);
    assert_true(made.cuda.arrayDesc.Width == 515 && made.cuda.arrayDesc.Depth == 0);
    assert_int_equal(made.cuda.arrayDesc.Flags, CUDA_ARRAY3D_SURFACE_LDST);

    params.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    assert_int_equal(describe(&params, &made), BATON_OK);
    assert_true(made.cuda.arrayDesc.Flags & CUDA_ARRAY3D_COLOR_ATTACHMENT);

    params.width = 5000;
    assert_error(describe(&params, &made), BATON_ERROR_UNSUPPORTED, "4096");
    params.format = VK_FORMAT_R8G8B8_UNORM;
    assert_error(describe(&params, &made), BATON_ERROR_UNSUPPORTED, "R8G8B8A8_UNORM");
}

// How many more fds are open afterwards.
static int import_memory(CUresult result)
{
    const int before = count_open_fds();
    baton_memory memory = {.size = 4096, .flags = BATON_MEMORY_DEDICATED};
    notes.cuda_result = result;
    assert_int_equal(baton_memory_share(&context, &memory, &(baton_memory_user){0}),
                     result == CUDA_SUCCESS ? BATON_OK : BATON_ERROR_CUDA);
    baton_memory_free(&context, &memory);
    return count_open_fds() - before;
}

TEST(an_fd_is_closed_only_while_it_is_ours)
{
    assert_int_equal(import_memory(CUDA_SUCCESS), 1); // CUDA's now.
    assert_true(notes.import.size == 4096 && notes.import.flags == CUDA_EXTERNAL_MEMORY_DEDICATED);
    assert_int_equal(import_memory(CUDA_ERROR_INVALID_VALUE), 0);
    notes.import_habit = CLOSE_FD;
    assert_int_equal(import_memory(CUDA_ERROR_UNKNOWN), 0);
    notes.import_habit = CLOSE_AND_REUSE_FD;
    assert_int_equal(import_memory(CUDA_ERROR_UNKNOWN), 1); // The other thread's.
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_round_trip_releases_waits_signals_and_acquires, reset),
        cmocka_unit_test_setup(hand_offs_out_of_turn_are_refused_and_change_nothing, reset),
        cmocka_unit_test_setup(one_semaphore_serves_both_apis_only_in_strict_turns, reset),
        cmocka_unit_test_setup(an_abandoned_frame_and_a_replay_can_go_on, reset),
        cmocka_unit_test_setup(a_buffer_changes_hands_among_images, reset),
        cmocka_unit_test_setup(a_binary_semaphore_has_one_wait_for_each_signal, reset),
        cmocka_unit_test_setup(a_process_with_one_api_checks_its_own_turns, reset),
        cmocka_unit_test_setup(layers_cubes_and_levels_are_the_same_to_both_apis, reset),
        cmocka_unit_test_setup(a_failed_cuda_call_is_named_logged_and_can_be_retried, reset),
        cmocka_unit_test_setup(bad_arguments_are_refused, reset),
        cmocka_unit_test_setup(one_description_gives_both_apis_settings, reset),
        cmocka_unit_test_setup(an_fd_is_closed_only_while_it_is_ours, reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
