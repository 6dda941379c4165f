// What the library adds to a caller's VkDeviceCreateInfo and VkSubmitInfo.
#include "shared_semaphore.h"
#include "support/library.h"

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define HANDLE(number) ((VkSemaphore) & handles[number])

static char handles[4];

TEST(a_device_keeps_its_extensions_and_gets_each_once)
{
    const char *const own[] = {"VK_own", VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME};
    VkDeviceCreateInfo create = {.enabledExtensionCount = 2, .ppEnabledExtensionNames = own};
    baton_device_room room;
    for (int times = 0; times < 2; times++) {
        assert_baton(baton_vulkan_add_to_device(&create, &room));
        assert_int_equal(create.enabledExtensionCount, 4);
        assert_string_equal(create.ppEnabledExtensionNames[0], "VK_own");
        assert_string_equal(create.ppEnabledExtensionNames[2], "VK_KHR_external_semaphore_fd");
        assert_string_equal(create.ppEnabledExtensionNames[3], "VK_KHR_timeline_semaphore");
        const VkPhysicalDeviceTimelineSemaphoreFeatures *added = create.pNext;
        assert_true(added->timelineSemaphore && !added->pNext);
    }
    create.enabledExtensionCount = 1000;
    assert_error(baton_vulkan_add_to_device(&create, &room), BATON_ERROR_UNSUPPORTED, "room for");
    assert_error(baton_vulkan_add_to_device(NULL, &room), BATON_ERROR_INVALID_ARGUMENT, "NULL");
}

TEST(the_feature_goes_into_whichever_struct_the_chain_has)
{
    static const VkPhysicalDeviceVulkan12Features constant = {
        TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), .hostQueryReset = VK_TRUE};
    VkDeviceCreateInfo create = {.pNext = &constant};
    baton_device_room room;
    assert_baton(baton_vulkan_add_to_device(&create, &room));
    const VkPhysicalDeviceVulkan12Features *copy = create.pNext;
    assert_true(copy->sType == constant.sType && copy->timelineSemaphore && copy->hostQueryReset &&
                !copy->pNext);

    VkPhysicalDeviceTimelineSemaphoreFeatures later = {
        TYPE(PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES)};
    const VkPhysicalDeviceFeatures2 first = {TYPE(PHYSICAL_DEVICE_FEATURES_2), .pNext = &later};
    create = (VkDeviceCreateInfo){.pNext = &first};
    assert_baton(baton_vulkan_add_to_device(&create, &room));
    assert_true(create.pNext == &first && later.timelineSemaphore && !later.pNext);
}

TEST(a_submit_keeps_its_own_semaphores_values_and_chain)
{
    baton_semaphore shared = {.vulkan = HANDLE(3)};
    const VkProtectedSubmitInfo last = {TYPE(PROTECTED_SUBMIT_INFO)};
    const VkTimelineSemaphoreSubmitInfo own = {TYPE(TIMELINE_SEMAPHORE_SUBMIT_INFO), .pNext = &last,
                                               .signalSemaphoreValueCount = 1,
                                               .pSignalSemaphoreValues = &(uint64_t){5}};
    VkSubmitInfo submit = {
        .pNext = &own,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &(VkSemaphore){HANDLE(0)},
        .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_TRANSFER_BIT},
        .signalSemaphoreCount = 1,
        .pSignalSemaphores = &(VkSemaphore){HANDLE(1)},
    };
    baton_submit_room rooms[2];
    assert_baton(baton_vulkan_add_wait(&(baton_handoff){.semaphore = &shared, .value = 7}, &submit,
                                       &rooms[0]));
    assert_baton(baton_vulkan_add_signal(&(baton_handoff){.semaphore = &shared, .value = 8},
                                         &submit, &rooms[1]));

    const VkTimelineSemaphoreSubmitInfo *values = submit.pNext;
    assert_ptr_equal(values->pNext, &last);
    assert_true(submit.waitSemaphoreCount == 2 && values->waitSemaphoreValueCount == 2);
    assert_true(submit.pWaitSemaphores[0] == HANDLE(0) && submit.pWaitSemaphores[1] == HANDLE(3));
    assert_int_equal(values->pWaitSemaphoreValues[1], 7);
    assert_int_equal(submit.pWaitDstStageMask[0], VK_PIPELINE_STAGE_TRANSFER_BIT);
    assert_int_equal(submit.pWaitDstStageMask[1], VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    assert_true(submit.signalSemaphoreCount == 2 && values->signalSemaphoreValueCount == 2);
    assert_true(submit.pSignalSemaphores[0] == HANDLE(1) &&
                submit.pSignalSemaphores[1] == HANDLE(3));
    assert_true(values->pSignalSemaphoreValues[0] == 5 && values->pSignalSemaphoreValues[1] == 8);
}

TEST(a_submit_that_cannot_take_it_is_refused)
{
    baton_semaphore shared = {.vulkan = HANDLE(3), .is_binary = true};
    const baton_handoff handoff = {.semaphore = &shared};
    const baton_result invalid = BATON_ERROR_INVALID_ARGUMENT;
    VkSubmitInfo submit = {0};
    baton_submit_room room;
    assert_baton(baton_vulkan_add_signal(&handoff, &submit, &room));
    assert_null(submit.pNext);
    assert_error(baton_vulkan_add_wait(&handoff, &submit, &room), invalid, "its own room");
    assert_error(baton_vulkan_add_wait(&(baton_handoff){0}, &submit, &room), invalid, "semaphore");

    VkTimelineSemaphoreSubmitInfo own = {TYPE(TIMELINE_SEMAPHORE_SUBMIT_INFO)};
    submit = (VkSubmitInfo){
        .pNext = &(VkProtectedSubmitInfo){TYPE(PROTECTED_SUBMIT_INFO), .pNext = &own}};
    assert_error(baton_vulkan_add_wait(&handoff, &submit, &room), invalid, "first");
    submit = (VkSubmitInfo){.waitSemaphoreCount = 32};
    assert_error(baton_vulkan_add_wait(&handoff, &submit, &room), BATON_ERROR_UNSUPPORTED,
                 "room for");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_device_keeps_its_extensions_and_gets_each_once),
        cmocka_unit_test(the_feature_goes_into_whichever_struct_the_chain_has),
        cmocka_unit_test(a_submit_keeps_its_own_semaphores_values_and_chain),
        cmocka_unit_test(a_submit_that_cannot_take_it_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
