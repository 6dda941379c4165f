// baton doctor, on a GPU where everything works.
#include "base/settings.h"
#include "commands/doctor/facts_file.h"
#include "gpu_test.h"

#define DOCTOR "env -u DISPLAY -u WAYLAND_DISPLAY baton doctor"

TEST(every_path_works_and_the_uuids_match)
{
    assert_runs(DOCTOR " --json > facts.json");
    const json_t *facts = load_facts();
    assert_fact(facts, "diagnoses", "[]");
    assert_fact(facts, "uuids_match", "true");
    for (enum path_id id = 0; id < PATH_COUNT; id++)
        assert_fact(fact(fact(facts, "paths"), path_names[id]), "status", "\"ok\"");

    const json_t *device =
        device_with_uuid(fact(facts, "devices"), fact_text(facts, "paths.vulkan.uuid"));
    assert_fact(device, "cuda.timeline_semaphores", "true");
    assert_fact(device, "cuda.mig", "false");
    assert_fact(device, "vulkan.memory_fd", "true");
    assert_fact(device, "vulkan.timeline_semaphore_fd", "true");
    assert_fact(device, "opengl.semaphore_fd", "true");
    assert_contains(assert_runs(DOCTOR " --device GPU-%s", text_at(device, "uuid"))->out,
                    "interop works here.");
}

TEST(both_windows_present)
{
    assert_runs("baton doctor --json > facts.json");
    const json_t *facts = load_facts();
    assert_fact(facts, "window.error", "null");
    assert_fact(facts, "window.vulkan.error", "null");
    assert_fact(facts, "window.vulkan.path", "\"vulkan\"");
    assert_fact(facts, "window.opengl.error", "null");
}

TEST(a_gpu_hidden_from_cuda)
{
    assert_exits(3, "CUDA_VISIBLE_DEVICES= " DOCTOR " --json > facts.json");
    const json_t *facts = load_facts();
    assert_diagnosis(facts, "paths.vulkan", "cuda_visible_devices", "Unset");
    assert_int_equal(json_array_size(fact(facts, "diagnoses")), 1);
}

TEST(a_gpu_hidden_from_vulkan)
{
    assert_exits(3, "VK_DRIVER_FILES=/none VK_ICD_FILENAMES=/none " DOCTOR " --json > facts.json");
    assert_diagnosis(load_facts(), "paths.vulkan", "no_graphics_libraries", "VK_DRIVER_FILES");
}

int main(void)
{
    skip_all_without_gpu();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_path_works_and_the_uuids_match),
        cmocka_unit_test(both_windows_present),
        cmocka_unit_test(a_gpu_hidden_from_cuda),
        cmocka_unit_test(a_gpu_hidden_from_vulkan),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
