// baton doctor. Each test starts from a sound machine, made of files and a fake CUDA driver, and
// breaks it.
#include "base/text.h"
#include "commands/doctor/facts_file.h"

#define SOUND_MACHINE                                                                           \
    "rm -rf root lib && umask 022 && chmod 755 . && mkdir -p lib root/{dev,proc/driver/nvidia," \
    "proc/sys/kernel,sys/bus/pci/devices/{gpu,audio}} && cd root && "                           \
    "touch dev/nvidia{ctl,-uvm,0} && chmod 666 dev/* && "                                       \
    "echo 'NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  580.65.06  Release Build' " \
    "> proc/driver/nvidia/version && cd sys/bus/pci/devices && "                                \
    "echo 0x10de | tee gpu/vendor audio/vendor && echo 0x030200 > gpu/class && "                \
    "echo 0x040300 > audio/class"

// An empty file ends the search for it, so this holds on a machine that has a real one too.
#define NO_LIBRARY "rm -f lib/*; touch lib/libcuda.so.1; "
#define NO_MODULE "rm -r root/proc/driver root/dev/*; "
#define NO_GPU NO_LIBRARY NO_MODULE "rm -r root/sys/bus/pci/devices/gpu; "
#define IN_CONTAINER "touch root/.dockerenv; "
#define IN_WSL                                     \
    NO_MODULE "rm -r root/sys/bus/pci/devices/*; " \
              "echo 6.6.87.2-microsoft-standard-WSL2 > root/proc/sys/kernel/osrelease; "
#define NO_VULKAN "VK_DRIVER_FILES=/none VK_ICD_FILENAMES=/none "
#define WITH_DISPLAY "DISPLAY=$OWN_DISPLAY "
#define HEADLESS \
    "OWN_DISPLAY=$DISPLAY; unset DISPLAY CUDA_VISIBLE_DEVICES; export LD_LIBRARY_PATH=$PWD/lib; "

static void build_machine(void)
{
    assert_runs(SOUND_MACHINE);
#if BATON_WITH_CUDA
    assert_runs("install " FAKE_CUDA " lib/libcuda.so.580.65.06 && "
                "ln -s libcuda.so.580.65.06 lib/libcuda.so.1");
#endif
}

// `fault` is commands, and then variables for the doctor.
static json_t *examine_with(const char *fault, const char *arguments)
{
    build_machine();
    assert_runs(HEADLESS "%s doctor_under root %s > facts.json 2> messages", fault, arguments);
    return load_facts();
}

static json_t *examine(const char *fault)
{
    return examine_with(fault, "100 self doctor");
}

// For a fault that explains every failure.
static void check_only_diagnosis(const char *fault, const char *id, const char *words)
{
    const json_t *facts = examine(fault);
    assert_diagnosis(facts, "paths.vulkan", id, words);
    assert_int_equal(json_array_size(fact(facts, "diagnoses")), 1);
}

// The program itself ------------------------------------------------------------------------------

TEST(without_a_driver_it_gives_one_piece_of_advice_and_leaves_nothing)
{
    build_machine();
    const struct outcome *outcome =
        assert_exits(3, HEADLESS NO_LIBRARY "mkdir home && cd home && " WITH_DISPLAY
                                            "HOME=$PWD TMPDIR=$PWD XDG_CACHE_HOME=$PWD "
                                            "baton doctor");
    assert_contains(outcome->out, "cpu      works on llvmpipe");
    assert_contains(outcome->out, "with the cpu path and the swapchain presenter");
    assert_contains(outcome->out, "interop does not work here");
    const char *cure = strstr(outcome->out, "Cure");
    assert_true(cure && !strstr(cure + 1, "Cure"));
    assert_true(!strstr(outcome->out, "PRIME") && !strstr(outcome->out, "WSL"));
    assert_runs("rmdir home");
}

TEST(json_has_the_environment_but_no_secrets)
{
    build_machine();
    assert_exits(3, HEADLESS NO_LIBRARY "CUDA_ODD=$'\\xff\\e' NVIDIA_API_KEY=secret "
                                        "baton doctor --json > facts.json");
    const json_t *facts = load_facts();
    assert_fact(facts, "format", "1");
    assert_fact(facts, "environment.CUDA_ODD", "\"\xef\xbf\xbd\\u001B\"");
    assert_fact(facts, "window.status", "\"failed\"");
    assert_fact(facts, "window.vulkan", "null");
    assert_exits(1, "grep -e secret -e PRIME\\ offload facts.json");
    assert_exits(1, HEADLESS "CUDA_ODD=$'\\e' baton doctor | grep $'\\e'");
}

TEST(output_that_cannot_be_written_is_a_failure)
{
    build_machine();
    assert_contains(assert_exits(1, HEADLESS "baton doctor > /dev/full")->err, "cannot write");
}

// With or without CUDA ----------------------------------------------------------------------------

TEST(the_machine_is_read)
{
    assert_fact(examine(""), "machine",
                "{\"nvidia_pci_gpus\":1,\"kernel_module_version\":\"580.65.06\",\"device_files\":"
                "{\"control\":\"usable\",\"uvm\":\"usable\",\"gpu\":\"usable\"},"
                "\"container\":null,\"wsl\":false,\"windows\":false}");
    const json_t *facts = examine("rm -r root/sys; echo 'NVRM version: NVIDIA UNIX x86_64 Kernel "
                                  "Module  550.78  Sun Apr 14' > root/proc/driver/nvidia/version;");
    assert_fact(facts, "machine.nvidia_pci_gpus", "null");
    assert_fact(facts, "machine.kernel_module_version", "\"550.78\"");
}

// These facts are written out, since they can be gathered only on Windows.
static const json_t *diagnose_on_windows(const char *devices, bool do_uuids_match,
                                         const char *gl_driver)
{
    json_t *facts =
        json_pack("{s:{s:b}, s:{s:{s:s, s:s, s:s, s:s}, s:{s:s}}, s:o, s:b, s:{s:{s:s, s:s, s:s}}}",
                  "machine", "windows", true, "apis", "cuda", "status", "ok", "init_result",
                  "CUDA_SUCCESS", "version", "13.0", "toolkit_version", "12.9", "vulkan", "status",
                  "ok", "devices", json_loads(devices, 0, NULL), "uuids_match", do_uuids_match,
                  "paths", "gl", "status", "failed", "gpu", "a GPU", "driver", gl_driver);
    json_put(&facts, "diagnoses", diagnose(facts));
    return facts;
}

TEST(windows_has_diagnoses_of_its_own)
{
    assert_diagnosis(diagnose_on_windows("[{\"cuda\": {\"tcc\": true}}]", false, "Intel"),
                     "paths.gl", "tcc", "nvidia-smi -dm 0");
    assert_diagnosis(diagnose_on_windows("[{\"cuda\": {\"tcc\": false}}]", false, "Intel"),
                     "paths.gl", "no_graphics_libraries", "newest driver");
    assert_diagnosis(diagnose_on_windows("[{\"cuda\": {}, \"vulkan\": {}}]", true, "Intel"),
                     "paths.gl", "opengl_on_other_gpu", "High performance");
}

TEST(no_gpu)
{
    check_only_diagnosis(NO_GPU, "no_gpu", "--path cpu");
    check_only_diagnosis(NO_GPU "CUDA_VISIBLE_DEVICES=", "no_gpu", "--path cpu");
}

TEST(no_vulkan)
{
    assert_diagnosis(examine(NO_GPU NO_VULKAN), "paths.cpu", "no_vulkan", "mesa-vulkan-drivers");
}

TEST(a_device_that_is_not_there)
{
    assert_diagnosis(examine_with("", "100 self doctor --device 7"), "paths.cpu", "wrong_device",
                     "--device 7");
}

#if !BATON_WITH_CUDA

TEST(built_without_cuda)
{
    check_only_diagnosis("", "built_without_cuda", "BATON_CUDA=ON");
}

#else

// What CUDA says ----------------------------------------------------------------------------------

// The fake's GPU takes llvmpipe's UUID, so that all three APIs seem to be on one device.
static const char *on_one_gpu(const char *fault)
{
    static char uuid[64];
    static char text[256];
    if (!*uuid)
        APPEND(uuid, "%s", text_at(fact(examine(""), "paths.cpu"), "uuid"));
    snprintf(text, sizeof text, "FAKE_CUDA_UUID=%s %s", uuid, fault);
    return text;
}

TEST(devices_are_described_and_joined_by_uuid)
{
    const json_t *facts = examine(on_one_gpu("FAKE_CUDA_GPUS=3"));
    const json_t *devices = fact(facts, "devices");
    const json_t *first = json_array_get(devices, 0);
    assert_fact(facts, "uuids_match", "true");
    assert_fact(facts, "apis.cuda.library_version", "\"580.65.06\"");
    assert_fact(first, "vulkan.index", "0");
    assert_fact(first, "vulkan.inline_kernels", "false");
    assert_fact(first, "opengl.memory_fd", "true");
    assert_fact(first, "cuda.compute_capability", "\"75.76\"");
    assert_fact(first, "cuda.compute_mode", "\"default\"");
    assert_fact(first, "cuda.mig", "false");
    assert_fact(first, "cuda.mps", "true");
    assert_fact(first, "cuda.sync_domains", "126");
    assert_fact(first, "cuda.numa_node", "134");
    assert_fact(first, "cuda.peers", "[1]");
    const bool can_ask = strtol(fact_text(facts, "apis.cuda.toolkit_version"), NULL, 10) >= 13;
    assert_fact(first, "cuda.green_context_min_sms", can_ask ? "4" : "null");
    assert_fact(json_array_get(devices, 2), "cuda.peers", "[]");
    assert_fact(json_array_get(devices, 2), "vulkan", "null");

    const char *text = assert_exits(3, HEADLESS "%s baton doctor", on_one_gpu(""))->out;
    assert_contains(text, "the same in CUDA and Vulkan");
    assert_contains(text, "MIG: no;");
    assert_contains(text, "peers: none;");
}

TEST(what_an_old_driver_cannot_tell_is_null)
{
    static const char *const keys[] = {
        "mps",       "fabric_handles",        "cuda_in_graphics",
        "numa_node", "green_context_min_sms", "green_context_step_sms"};
    const json_t *device = json_array_get(fact(examine("FAKE_CUDA_VERSION=12000"), "devices"), 0);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        assert_true(json_is_null(json_object_get(fact(device, "cuda"), keys[i])));
    assert_fact(device, "cuda.gpudirect_rdma", "true");
}

TEST(round_trips_check_the_pixels)
{
    const json_t *facts = examine(WITH_DISPLAY "LD_LIBRARY_PATH=" STAND_IN);
    assert_fact(facts, "paths.gl.status", "\"ok\"");
    assert_fact(facts, "paths.copy.status", "\"ok\"");
    assert_fact(facts, "window.system", "\"x11\"");
    assert_fact(facts, "window.vulkan.path", "\"copy\"");
    assert_fact(facts, "window.vulkan.status", "\"ok\"");
    assert_fact(facts, "window.opengl.status", "\"ok\"");

    facts = examine("STAND_IN_SKIPS_KERNELS=1 LD_LIBRARY_PATH=" STAND_IN);
    assert_diagnosis(facts, "paths.copy", "unexplained", "--verify");
    assert_contains(text_at(fact(facts, "paths.copy"), "error"), "is stale");
    facts = examine("SHIFT_PICTURE=1 LD_LIBRARY_PATH=" STAND_IN);
    assert_contains(text_at(fact(facts, "paths.copy"), "error"), "the pixels are wrong");
}

// The diagnoses -----------------------------------------------------------------------------------

TEST(no_driver)
{
    check_only_diagnosis(NO_LIBRARY NO_MODULE, "no_driver", "from your distribution");
    check_only_diagnosis(NO_LIBRARY, "no_driver", "libraries of driver 580.65.06");
    check_only_diagnosis(NO_LIBRARY IN_CONTAINER, "no_driver", "--gpus all");
    check_only_diagnosis(NO_LIBRARY IN_WSL, "no_driver", "in Windows");
}

TEST(the_wrong_library)
{
    // Like the toolkit's stub, a fake of version 0 finds no function.
    check_only_diagnosis("mkdir lib/stubs; mv lib/libcuda.so.580.65.06 lib/stubs/libcuda.so; "
                         "ln -sf stubs/libcuda.so lib/libcuda.so.1; FAKE_CUDA_VERSION=0",
                         "stub_library", "lib/stubs/libcuda.so is");
    check_only_diagnosis("FAKE_CUDA_VERSION=0", "old_driver", "525");
    check_only_diagnosis("FAKE_CUDA_VERSION=11080", "old_driver", "525");
}

TEST(module_and_library_of_different_versions)
{
#define OLDER_MODULE "sed -i s/580.65.06/575.57.08/ root/proc/driver/nvidia/version; "
    check_only_diagnosis(OLDER_MODULE "FAKE_CUDA_INIT=803", "version_mismatch", "is 575.57.08");
    check_only_diagnosis(OLDER_MODULE "FAKE_CUDA_INIT=999", "version_mismatch", "is 580.65.06");
    // With forward compatibility they differ, and CUDA starts.
    assert_diagnosis(examine(OLDER_MODULE), "paths.vulkan", "no_graphics_libraries", "");
}

TEST(no_device_files)
{
    check_only_diagnosis(NO_MODULE "FAKE_CUDA_GPUS=0", "no_kernel_module", "modprobe nvidia");
    check_only_diagnosis("rm root/dev/nvidia-uvm; FAKE_CUDA_INIT=999", "no_device_files",
                         "nvidia-modprobe");
    check_only_diagnosis(IN_CONTAINER "rm root/dev/nvidia0; FAKE_CUDA_GPUS=0", "no_device_files",
                         "--gpus all");
}

TEST(no_permission)
{
    const json_t *facts =
        examine_with("chmod 444 root/dev/nvidia0; FAKE_CUDA_GPUS=0", "100 nobody doctor");
    assert_diagnosis(facts, "paths.vulkan", "no_permission", "group");
    assert_fact(facts, "machine.device_files",
                "{\"control\":\"usable\",\"uvm\":\"usable\",\"gpu\":\"denied\"}");
}

TEST(cuda_fails_for_another_reason)
{
    check_only_diagnosis("FAKE_CUDA_INIT=802", "cuda_fails", "CUDA_ERROR_SYSTEM_NOT_READY");
}

TEST(cuda_visible_devices_is_blamed_only_if_it_hides_the_gpu)
{
    check_only_diagnosis("CUDA_VISIBLE_DEVICES=", "cuda_visible_devices", "is \"\"");
    assert_diagnosis(examine(on_one_gpu("FAKE_CUDA_GPUS=2 CUDA_VISIBLE_DEVICES=1")), "paths.vulkan",
                     "cuda_visible_devices", "is \"1\"");
    assert_diagnosis(examine("FAKE_CUDA_GPUS=2 CUDA_VISIBLE_DEVICES=1"), "paths.vulkan",
                     "no_graphics_libraries", "");
    check_only_diagnosis(NO_MODULE "FAKE_CUDA_GPUS=0 CUDA_VISIBLE_DEVICES=", "no_kernel_module",
                         "");
}

TEST(compute_mode)
{
    assert_diagnosis(examine("FAKE_CUDA_MODE=2"), "paths.copy", "compute_mode", "-c DEFAULT");
    assert_diagnosis(examine("FAKE_CUDA_MODE=3"), "paths.copy", "compute_mode", "Wait");
}

TEST(cuda_without_graphics)
{
    assert_diagnosis(examine(""), "paths.vulkan", "no_graphics_libraries", "packages for servers");
    assert_fact(load_facts(), "uuids_match", "false");
    assert_diagnosis(examine(IN_CONTAINER NO_VULKAN), "paths.vulkan", "no_graphics_libraries",
                     "NVIDIA_DRIVER_CAPABILITIES");
    assert_diagnosis(examine(IN_WSL), "paths.gl", "wsl", "--path copy");
    assert_diagnosis(examine("FAKE_CUDA_MIG=1"), "paths.vulkan", "mig", "whole GPU");
}

TEST(opengl_on_mesa)
{
    const json_t *facts = examine(on_one_gpu(WITH_DISPLAY));
    assert_diagnosis(facts, "paths.gl", "opengl_on_mesa", "runs on llvmpipe");
    assert_diagnosis(facts, "window.opengl", "window_on_mesa", "__NV_PRIME_RENDER_OFFLOAD=1");
    assert_diagnosis(facts, "paths.inline", "no_inline_kernels", "");
}

TEST(no_opengl)
{
    const json_t *facts = examine(on_one_gpu(WITH_DISPLAY "MESA_GL_VERSION_OVERRIDE=3.3"));
    assert_diagnosis(facts, "paths.gl", "no_opengl", "10_nvidia.json");
    assert_diagnosis(facts, "window.opengl", "no_window", "baton render");
}

// There is one Vulkan device here, so that CUDA has another is written into the facts.
TEST(a_device_that_is_not_cudas)
{
    json_t *facts = examine_with("", "100 self doctor --device 0");
    json_object_set_new(facts, "uuids_match", json_true());
    json_object_set_new(facts, "diagnoses", diagnose(facts));
    assert_diagnosis(facts, "paths.vulkan", "wrong_device", "--device 0 is llvmpipe");
}

TEST(a_driver_that_crashes_takes_only_a_child)
{
    const json_t *facts = examine("ASAN_OPTIONS=handle_segv=0 FAKE_CUDA_INIT=crash");
    assert_diagnosis(facts, "paths.vulkan", "driver_fault", "dmesg");
    assert_contains(text_at(fact(facts, "apis.cuda"), "error"), "signal 11");
    assert_fact(facts, "paths.copy.status", "\"crashed\"");
    assert_fact(facts, "paths.cpu.status", "\"ok\"");
}

TEST(a_driver_that_hangs_is_killed_and_not_asked_again)
{
    const json_t *facts = examine_with("FAKE_CUDA_INIT=hang", "2 self doctor");
    assert_diagnosis(facts, "paths.vulkan", "driver_fault", "dmesg");
    assert_fact(facts, "apis.cuda.status", "\"hung\"");
    assert_fact(facts, "paths.copy.status", "\"skipped\"");
    assert_runs(
        "grep -q ^cuInit messages && for id in $(awk '/^cuInit/ { print $4 }' messages); do "
        "[ ! -e /proc/$id ] || exit; done");
}

#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_driver_it_gives_one_piece_of_advice_and_leaves_nothing),
        cmocka_unit_test(json_has_the_environment_but_no_secrets),
        cmocka_unit_test(output_that_cannot_be_written_is_a_failure),
        cmocka_unit_test(the_machine_is_read),
        cmocka_unit_test(windows_has_diagnoses_of_its_own),
        cmocka_unit_test(no_gpu),
        cmocka_unit_test(no_vulkan),
        cmocka_unit_test(a_device_that_is_not_there),
#if !BATON_WITH_CUDA
        cmocka_unit_test(built_without_cuda),
#else
        cmocka_unit_test(devices_are_described_and_joined_by_uuid),
        cmocka_unit_test(what_an_old_driver_cannot_tell_is_null),
        cmocka_unit_test(round_trips_check_the_pixels),
        cmocka_unit_test(no_driver),
        cmocka_unit_test(the_wrong_library),
        cmocka_unit_test(module_and_library_of_different_versions),
        cmocka_unit_test(no_device_files),
        cmocka_unit_test(no_permission),
        cmocka_unit_test(cuda_fails_for_another_reason),
        cmocka_unit_test(cuda_visible_devices_is_blamed_only_if_it_hides_the_gpu),
        cmocka_unit_test(compute_mode),
        cmocka_unit_test(cuda_without_graphics),
        cmocka_unit_test(opengl_on_mesa),
        cmocka_unit_test(no_opengl),
        cmocka_unit_test(a_device_that_is_not_cudas),
        cmocka_unit_test(a_driver_that_crashes_takes_only_a_child),
        cmocka_unit_test(a_driver_that_hangs_is_killed_and_not_asked_again),
#endif
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
