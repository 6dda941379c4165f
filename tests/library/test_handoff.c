// The calls that a hand-off makes. A GPU gives right pixels for many wrong ones, so they are
// checked here, on a context whose function tables only take notes.
#include "buffer.h"
#include "context.h"
#include "image.h"
#include "shared_semaphore.h"
#include "support/library.h"

enum {
    FAMILY = 3,
    IMAGES = 20
};

static struct notes {
    VkImageMemoryBarrier barriers[2 * IMAGES];
    size_t barrier_count;
    VkBufferMemoryBarrier buffer_barrier;
    size_t buffer_barrier_count;
    uint64_t waited_for, signalled;
    int context_depth;
    CUresult cuda_result;
} notes;

static baton_context context;
static baton_image images[IMAGES];
static baton_resource resources[IMAGES];
static baton_semaphore rendered, processed;
static VkCommandBuffer commands = (VkCommandBuffer)&notes;
static VkSemaphoreSubmitInfo semaphore;
static const CUexternalSemaphore *expected_signal;

static void note_barriers(VkCommandBuffer buffer, VkPipelineStageFlags before,
                          VkPipelineStageFlags after, VkDependencyFlags flags,
                          uint32_t memory_count, const VkMemoryBarrier *memory,
                          uint32_t buffer_count, const VkBufferMemoryBarrier *buffers,
                          uint32_t image_count, const VkImageMemoryBarrier *image_barriers)
{
    (void)flags, (void)memory_count, (void)memory;
    assert_ptr_equal(buffer, commands);
    assert_true(before == VK_PIPELINE_STAGE_ALL_COMMANDS_BIT && after == before);
    for (uint32_t i = 0; i < image_count; i++)
        notes.barriers[notes.barrier_count++ % COUNT_OF(notes.barriers)] = image_barriers[i];
    for (uint32_t i = 0; i < buffer_count; i++, notes.buffer_barrier_count++)
        notes.buffer_barrier = buffers[i];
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

static int reset(void **state)
{
    (void)state;
    notes = (struct notes){0};
    expected_signal = &processed.import;
    context.params = (baton_context_params){0};
    context.vk = (baton_vulkan_driver){
        .vkCmdPipelineBarrier = note_barriers,
    };
    context.cu = (baton_cuda_driver){
        .cuGetErrorName = name_error,
        .cuGetErrorString = name_error,
        .cuCtxPushCurrent = push_context,
        .cuCtxPopCurrent = pop_context,
        .cuWaitExternalSemaphoresAsync = note_wait,
        .cuSignalExternalSemaphoresAsync = note_signal,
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
        const VkImageMemoryBarrier *barrier = &notes.barriers[first + i];
        assert_ptr_equal(barrier->image, &images[i]);
        assert_true(barrier->srcQueueFamilyIndex == from && barrier->dstQueueFamilyIndex == to);
        assert_int_equal(barrier->oldLayout, VK_IMAGE_LAYOUT_GENERAL);
        assert_int_equal(barrier->newLayout, VK_IMAGE_LAYOUT_GENERAL);
    }
}

static void check_transition(int index, const baton_image *image, VkImageLayout from,
                             VkImageLayout to)
{
    const VkImageMemoryBarrier *barrier = &notes.barriers[index];
    assert_ptr_equal(barrier->image, image);
    assert_int_equal(barrier->srcQueueFamilyIndex, barrier->dstQueueFamilyIndex);
    assert_true(barrier->oldLayout == from && barrier->newLayout == to);
}

TEST(a_round_trip_releases_waits_signals_and_acquires)
{
    resources[1].layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    resources[2].flags = BATON_RESOURCE_DISCARD;
    for (uint64_t frame = 1; frame <= 3; frame++) {
        assert_baton(baton_vulkan_release(HANDOFF(rendered, frame), commands, FAMILY, &semaphore));
        assert_true(semaphore.semaphore == rendered.vulkan && semaphore.value == frame);
        assert_int_equal(notes.barrier_count, 2 + IMAGES);
        check_transition(0, &images[1], resources[1].layout, VK_IMAGE_LAYOUT_GENERAL);
        check_transition(1, &images[2], VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
        check_transfers(2, FAMILY, VK_QUEUE_FAMILY_EXTERNAL);
        notes.barrier_count = 0;

        assert_baton(baton_cuda_acquire(HANDOFF(rendered, frame), NULL));
        assert_baton(baton_cuda_release(HANDOFF(processed, frame), NULL));
        assert_true(notes.waited_for == frame && notes.signalled == frame);
        assert_int_equal(notes.context_depth, 0);

        assert_baton(baton_vulkan_acquire(HANDOFF(processed, frame), commands, FAMILY, &semaphore));
        assert_true(semaphore.semaphore == processed.vulkan && semaphore.value == frame);
        assert_int_equal(notes.barrier_count, IMAGES + 1);
        check_transfers(0, VK_QUEUE_FAMILY_EXTERNAL, FAMILY);
        check_transition(IMAGES, &images[1], VK_IMAGE_LAYOUT_GENERAL, resources[1].layout);
        notes.barrier_count = 0;
    }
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

    assert_baton(baton_vulkan_release(HANDOFF(rendered, 5), commands, FAMILY, &semaphore));
    assert_out_of_turn(baton_vulkan_release(HANDOFF(rendered, 6), commands, FAMILY, &semaphore),
                       "no acquire");
    assert_out_of_turn(baton_vulkan_acquire(HANDOFF(rendered, 5), commands, FAMILY, &semaphore),
                       "has not released");
    assert_out_of_turn(baton_cuda_acquire(HANDOFF(rendered, 4), NULL), "released at 5");
    assert_out_of_turn(baton_cuda_acquire(HANDOFF(rendered, 6), NULL), "signals only 5");
    assert_out_of_turn(baton_cuda_acquire(HANDOFF(processed, 5), NULL), "another semaphore");
    assert_int_equal(notes.waited_for + notes.signalled, 0);
    assert_baton(baton_cuda_acquire(HANDOFF(rendered, 5), NULL));
}

TEST(one_semaphore_serves_both_apis_only_in_strict_turns)
{
    expected_signal = &rendered.import;
    const baton_handoff first = {.semaphore = &rendered, .value = 1};
    const baton_handoff reply = {.semaphore = &rendered, .value = 2};
    const baton_handoff next = {.semaphore = &rendered, .value = 3};
    assert_baton(baton_vulkan_release(&first, NULL, FAMILY, &semaphore));
    assert_baton(baton_cuda_acquire(&first, NULL));
    assert_baton(baton_cuda_release(&reply, NULL));
    assert_out_of_turn(baton_vulkan_release(&next, NULL, FAMILY, &semaphore), "overtake");
    assert_baton(baton_vulkan_acquire(&reply, NULL, FAMILY, &semaphore));
    assert_baton(baton_vulkan_release(&next, NULL, FAMILY, &semaphore));
}

TEST(an_abandoned_frame_and_a_replay_can_go_on)
{
    assert_baton(baton_vulkan_release(HANDOFF(rendered, 1), commands, FAMILY, &semaphore));
    for (int i = 0; i < IMAGES; i++)
        baton_image_set_owner(&images[i], BATON_OWNER_VULKAN);
    assert_baton(baton_vulkan_release(HANDOFF(rendered, 2), commands, FAMILY, &semaphore));

    baton_handoff replay = *HANDOFF(rendered, 1);
    replay.flags = BATON_HANDOFF_UNCHECKED;
    assert_baton(baton_vulkan_release(&replay, commands, FAMILY, &semaphore));
    assert_baton(baton_cuda_acquire(&replay, NULL));
}

TEST(a_buffer_changes_hands_among_images)
{
    baton_buffer buffer = {.shared.context = &context, .vulkan_buffer = (VkBuffer)&buffer};
    const VkBufferMemoryBarrier *barrier = &notes.buffer_barrier;
    resources[17].buffer = &buffer;
    assert_error(baton_cuda_acquire(HANDOFF(rendered, 1), NULL), BATON_ERROR_INVALID_ARGUMENT,
                 "either");
    resources[17] = (baton_resource){.buffer = &buffer, .flags = BATON_RESOURCE_DISCARD};

    assert_baton(baton_vulkan_release(HANDOFF(rendered, 1), commands, FAMILY, &semaphore));
    assert_true(notes.barrier_count == IMAGES - 1 && notes.buffer_barrier_count == 1);
    assert_true(barrier->buffer == buffer.vulkan_buffer && barrier->size == VK_WHOLE_SIZE);
    assert_true(barrier->srcQueueFamilyIndex == FAMILY &&
                barrier->dstQueueFamilyIndex == VK_QUEUE_FAMILY_EXTERNAL);

    assert_baton(baton_cuda_acquire(HANDOFF(rendered, 1), NULL));
    baton_buffer_set_owner(&buffer, BATON_OWNER_VULKAN);
    assert_out_of_turn(baton_cuda_release(HANDOFF(processed, 1), NULL), "resource 17");
    baton_buffer_set_owner(&buffer, BATON_OWNER_CUDA);
    assert_baton(baton_cuda_release(HANDOFF(processed, 1), NULL));
    assert_baton(baton_vulkan_acquire(HANDOFF(processed, 1), commands, FAMILY, &semaphore));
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
    assert_baton(baton_vulkan_release(&unchecked, NULL, FAMILY, &semaphore));

    const baton_handoff bare = {.semaphore = &rendered, .value = 7};
    for (int frame = 0; frame < 3; frame++) {
        assert_out_of_turn(baton_cuda_acquire(&bare, NULL), "before the other API's release");
        assert_baton(baton_vulkan_release(&bare, NULL, FAMILY, &semaphore));
        assert_out_of_turn(baton_vulkan_release(&bare, NULL, FAMILY, &semaphore), "no acquire");
        assert_out_of_turn(baton_cuda_release(&bare, NULL), "no acquire");
        assert_out_of_turn(baton_vulkan_acquire(&bare, NULL, FAMILY, &semaphore),
                           "before the other");
        assert_baton(baton_cuda_acquire(&bare, NULL));
        assert_baton(baton_cuda_release(&bare, NULL));
        assert_baton(baton_vulkan_acquire(&bare, NULL, FAMILY, &semaphore));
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
        assert_baton(baton_cuda_acquire(HANDOFF(rendered, frame), NULL));
        assert_out_of_turn(baton_cuda_acquire(HANDOFF(rendered, frame), NULL), "has not released");
        assert_out_of_turn(baton_cuda_release(HANDOFF(rendered, frame), NULL), "must rise");
        assert_baton(baton_cuda_release(HANDOFF(processed, frame), NULL));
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
    assert_baton(baton_vulkan_release(HANDOFF(rendered, 1), commands, FAMILY, &semaphore));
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
    assert_baton(baton_cuda_acquire(HANDOFF(rendered, 1), NULL));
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
        cmocka_unit_test_setup(a_failed_cuda_call_is_named_logged_and_can_be_retried, reset),
        cmocka_unit_test_setup(bad_arguments_are_refused, reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
