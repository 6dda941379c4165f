// What the doctor knows: each fault's symptoms, its cause and its cure.
#include <stdlib.h>

#include "base/settings.h"
#include "base/text.h"
#include "commands/doctor/facts.h"

enum trial_id {
    TRIAL_VULKAN,
    TRIAL_GL,
    TRIAL_INLINE,
    TRIAL_COPY,
    TRIAL_CPU,
    TRIAL_VULKAN_WINDOW,
    TRIAL_OPENGL_WINDOW,
    TRIAL_COUNT,
};

static const char *const trial_places[TRIAL_COUNT] = {
    [TRIAL_VULKAN] = "paths.vulkan",
    [TRIAL_GL] = "paths.gl",
    [TRIAL_INLINE] = "paths.inline",
    [TRIAL_COPY] = "paths.copy",
    [TRIAL_CPU] = "paths.cpu",
    [TRIAL_VULKAN_WINDOW] = "window.vulkan",
    [TRIAL_OPENGL_WINDOW] = "window.opengl",
};

#define ONLY(trial) (1u << (trial))
#define OPENGL (ONLY(TRIAL_GL) | ONLY(TRIAL_OPENGL_WINDOW))
#define ONE_GPU (OPENGL | ONLY(TRIAL_VULKAN) | ONLY(TRIAL_INLINE)) // For graphics and CUDA both.
#define CUDA (ONE_GPU | ONLY(TRIAL_COPY))
#define WINDOWS (ONLY(TRIAL_VULKAN_WINDOW) | ONLY(TRIAL_OPENGL_WINDOW))
#define ALL (ONLY(TRIAL_COUNT) - 1)

struct rule {
    const char *id;  // Rules that differ only in their words share an id.
    uint32_t trials; // The set of trials that the rule can explain.
    bool applies;
    const char *cause, *cure; // {paths.gl.gpu} stands for that fact.
};

// The symptoms ------------------------------------------------------------------------------------

static bool holds(const json_t *facts, const char *where)
{
    return json_is_true(fact(facts, where));
}

static bool fact_has(const json_t *facts, const char *where, const char *part)
{
    const char *text = fact_text(facts, where);
    return text && strstr(text, part);
}

static const json_t *first_cuda_device(const json_t *facts)
{
    return device_seen_by(fact(facts, "devices"), "cuda");
}

static const json_t *device_of(const json_t *facts, const json_t *trial)
{
    return device_with_uuid(fact(facts, "devices"), fact_text(trial, "uuid"));
}

static bool gave_no_answer(const json_t *child)
{
    return !fact_is(child, "status", "ok") && !fact_is(child, "status", "failed");
}

static bool has_device_file(const json_t *facts, const char *state)
{
    const json_t *files = fact(facts, "machine.device_files");
    return fact_is(files, "control", state) || fact_is(files, "uvm", state) ||
           fact_is(files, "gpu", state);
}

static bool is_hidden(const json_t *facts, const json_t *trial)
{
    const json_t *hidden = fact(facts, "apis.cuda.hidden_uuids");
    for (size_t i = 0; i < json_array_size(hidden); i++) {
        if (!first_cuda_device(facts) ||
            fact_is(trial, "uuid", json_string_value(json_array_get(hidden, i))))
            return true;
    }
    return false;
}

// NVIDIA's forward compatibility packages differ from the module on purpose, and work.
static bool has_two_versions(const json_t *facts)
{
    const json_t *cuda = fact(facts, "apis.cuda");
    const char *module = fact_text(facts, "machine.kernel_module_version");
    const bool differ =
        module && fact(cuda, "library_version") && !fact_is(cuda, "library_version", module);
    return fact_is(cuda, "init_result", "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH") ||
           fact_is(cuda, "init_result", "CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE") ||
           (differ && !first_cuda_device(facts) && !has_device_file(facts, "denied"));
}

static long major_version(const json_t *cuda, const char *where)
{
    const char *version = fact_text(cuda, where);
    return version ? strtol(version, NULL, 10) : 0;
}

static bool has_old_driver(const json_t *cuda)
{
    const long driver = major_version(cuda, "version");
    if (driver == 0) // A driver from before release 525 cannot even be asked.
        return !fact(cuda, "init_result");
    return driver < major_version(cuda, "toolkit_version");
}

static bool compute_mode_refuses(const json_t *facts, const json_t *trial)
{
    const json_t *own = device_of(facts, trial);
    const json_t *device = fact(own, "cuda") ? own : first_cuda_device(facts);
    return fact_is(device, "cuda.compute_mode", "prohibited") ||
           (fact_is(device, "cuda.compute_mode", "exclusive_process") &&
            fact_has(trial, "error", "CUDA_ERROR_DEVICE_UNAVAILABLE"));
}

// The rules ---------------------------------------------------------------------------------------

#define NO_GRAPHICS                                                                             \
    "CUDA sees a GPU and Vulkan does not: the graphics half of NVIDIA's driver is missing, or " \
    "the loader cannot open it."
#define HELP_THE_LOADERS                                                                           \
    "Install libvulkan1, libegl1, libopengl0 and libxext6. If the driver is in an unusual place, " \
    "point VK_DRIVER_FILES at its nvidia_icd.json."
#define HELP_EGL                                                                                   \
    "Install NVIDIA's EGL library, libegl1 and libopengl0. If the driver is in an unusual place, " \
    "point __EGL_VENDOR_LIBRARY_FILENAMES at its 10_nvidia.json."
#define REINSTALL "Install the newest driver from the GPU's maker, and restart."
#define PASS_THE_GPU                                                                               \
    "Install the driver and NVIDIA's container toolkit on the host, and start the container with " \
    "--gpus all and NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics."

// A trial takes the first rule that applies, so each may assume that those before it do not. If
// none does, the result has no id.
static struct rule first_rule(const struct rule *rules, size_t count, enum trial_id id)
{
    for (size_t i = 0; i < count; i++) {
        if (set_has(rules[i].trials, id) && rules[i].applies)
            return rules[i];
    }
    return (struct rule){0};
}

static struct rule driver_rule(const json_t *facts, const json_t *trial, enum trial_id id)
{
    const json_t *cuda = fact(facts, "apis.cuda");
    const json_t *device = first_cuda_device(facts);
    const json_t *pci_gpus = fact(facts, "machine.nvidia_pci_gpus");
    const bool is_wsl = holds(facts, "machine.wsl");
    const bool is_windows = holds(facts, "machine.windows");
    const bool is_container = holds(facts, "machine.container");
    const bool has_module = fact(facts, "machine.kernel_module_version");
    const bool has_fault =
        gave_no_answer(trial) || gave_no_answer(cuda) || gave_no_answer(fact(facts, "apis.vulkan"));
    // WSL's GPU is on no bus that Linux sees.
    const bool has_no_gpu =
        pci_gpus && json_integer_value(pci_gpus) == 0 && !is_wsl && !device && !has_module;
    const bool lacks_driver = !fact(cuda, "library") && !fact(cuda, "init_result");
    const bool lacks_files = !device && has_device_file(facts, "missing");
    const bool is_denied = !device && has_device_file(facts, "denied");

    const struct rule rules[] = {
        {"driver_fault", ALL, has_fault, "A driver hung or crashed.",
         is_windows
             ? "Look for nvlddmkm in Event Viewer's System log. Restart, and if it happens again, "
               "reinstall the driver."
             : "Look for NVRM and Xid lines in the output of dmesg. Reboot, and if it happens "
               "again, "
               "reinstall the driver."},
        {"cuda_visible_devices", CUDA, is_hidden(facts, trial),
         "CUDA_VISIBLE_DEVICES is \"{environment.CUDA_VISIBLE_DEVICES}\", which hides the GPU from "
         "CUDA.",
         "Unset it, or name the GPU in it."},
        {"no_gpu", CUDA, has_no_gpu,
         "This machine has no NVIDIA GPU: there is none on its PCI bus.",
         "Use --path cpu, or a machine that has an NVIDIA GPU and its driver."},
        {"built_without_cuda", CUDA, !fact(cuda, "toolkit_version"),
         "This program was built without the CUDA toolkit.",
         "Install CUDA 12 or later, and build it again with -DBATON_CUDA=ON."},

        {"no_driver", CUDA, is_windows && lacks_driver, "NVIDIA's driver is not installed.",
         "If this machine has an NVIDIA GPU, install the driver from NVIDIA, and restart."},
        {"no_driver", CUDA, is_wsl && !device, "CUDA finds no GPU under WSL.",
         "Install NVIDIA's driver in Windows, and run wsl --update. Install no driver inside WSL: "
         "it would hide the one that Windows provides."},
        {"no_driver", CUDA, lacks_driver && is_container, "This container has no NVIDIA driver.",
         PASS_THE_GPU},
        {"no_driver", CUDA, lacks_driver && has_module,
         "NVIDIA's kernel module is loaded, but its libcuda.so.1 cannot be.",
         "Install the libraries of driver {machine.kernel_module_version}, or add their folder to "
         "LD_LIBRARY_PATH."},
        {"no_driver", CUDA, lacks_driver, "NVIDIA's driver is not installed.",
         "Install it from your distribution, with its Vulkan and OpenGL libraries, and reboot."},
        {"stub_library", CUDA, fact_has(cuda, "library", "/stubs/"),
         "{apis.cuda.library} is the toolkit's stub, which is only for linking.",
         "Take its folder out of LD_LIBRARY_PATH, and remove any link to it named libcuda.so.1."},
        {"version_mismatch", CUDA, has_two_versions(facts),
         "The kernel module's version is {machine.kernel_module_version}, and that of "
         "{apis.cuda.library} is {apis.cuda.library_version}. They must be the same.",
         "If the driver was just upgraded, reboot. Otherwise remove that library, so that the "
         "module's own is found."},
        {"old_driver", CUDA, has_old_driver(cuda),
         "The driver is too old for this build, which is for CUDA {apis.cuda.toolkit_version}.",
         "Upgrade it: CUDA 12 needs 525 or later, and CUDA 13 needs 580."},
        {"no_permission", CUDA, is_denied, "This user may not read and write /dev/nvidia*.",
         "Join the group that ls -l /dev/nvidia* shows, and log in again. Under a job scheduler, "
         "ask for a GPU."},
        {"no_device_files", CUDA, lacks_files && is_container,
         "This container has the driver's libraries, but not all of /dev/nvidia*.", PASS_THE_GPU},
        {"no_kernel_module", CUDA, lacks_files && !has_module,
         "NVIDIA's kernel module is not loaded.",
         "Run modprobe nvidia as root. If that fails, dmesg says why: usually nouveau has the GPU, "
         "Secure Boot refuses the module, or it was not built for this kernel."},
        {"no_device_files", CUDA, lacks_files,
         "The kernel module is loaded, but some of /dev/nvidia* are missing.",
         "Run nvidia-modprobe -c 0 and nvidia-modprobe -c 0 -u as root, which make them."},
        {"cuda_fails", CUDA, !device && is_windows,
         "The driver is in place, but CUDA does not start: {apis.cuda.error}.",
         "See what nvidia-smi and Device Manager say. A laptop's power saving may have turned the "
         "GPU off."},
        {"cuda_fails", CUDA, !device,
         "The driver is in place, but CUDA does not start: {apis.cuda.error}.",
         "See what nvidia-smi and dmesg say. A GPU in MIG mode needs an instance, and a server "
         "with NVSwitch needs its fabric manager running."},
        {"compute_mode", CUDA, compute_mode_refuses(facts, trial),
         "The GPU's compute mode allows this process no CUDA context.",
         "Wait for the process that has the GPU, if there is one, or run nvidia-smi -c DEFAULT as "
         "root."},
    };
    return first_rule(rules, COUNT_OF(rules), id);
}

// The graphics rules are tried after the driver's rules. The last rule takes any failure left over.
static struct rule graphics_rule(const json_t *facts, const json_t *trial, enum trial_id id)
{
    // The cpu path takes any device that exists, so it tells which one --device named.
    const json_t *cpu_trial = fact(facts, "paths.cpu");
    const bool is_named = fact(facts, "requested_device");
    const bool lacks_graphics = !holds(facts, "uuids_match");
    const bool is_windows = holds(facts, "machine.windows");
    const bool is_not_nvidias = fact_text(trial, "driver") && !fact_has(trial, "driver", "NVIDIA");

    const struct rule rules[] = {
        {"wsl", ONE_GPU, holds(facts, "machine.wsl"),
         "Under WSL, CUDA cannot share memory with Vulkan or OpenGL.",
         "Use --path copy, or run Linux itself."},
        {"mig", ONE_GPU, holds(first_cuda_device(facts), "cuda.mig"),
         "CUDA's device is a MIG instance, and most profiles have no graphics.",
         "Use --path copy, or a whole GPU."},
        {"tcc", ONE_GPU, lacks_graphics && holds(first_cuda_device(facts), "cuda.tcc"),
         "The GPU is in TCC mode, which has no graphics.",
         "Use --path copy. If the GPU allows it, run nvidia-smi -dm 0 as an administrator, and "
         "restart."},
        {"no_graphics_libraries", ONE_GPU, lacks_graphics && is_windows, NO_GRAPHICS, REINSTALL},
        {"no_graphics_libraries", ONE_GPU, lacks_graphics && holds(facts, "machine.container"),
         NO_GRAPHICS,
         "Start the container with "
         "NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics. " HELP_THE_LOADERS},
        {"no_graphics_libraries", ONE_GPU, lacks_graphics, NO_GRAPHICS,
         "Install the driver's Vulkan and OpenGL libraries, which packages for servers leave "
         "out. " HELP_THE_LOADERS},
        {"no_vulkan", ALL & ~OPENGL, !device_seen_by(fact(facts, "devices"), "vulkan"),
         "Vulkan has no device at all.",
         is_windows ? REINSTALL
                    : "Install libvulkan1 and a Vulkan driver. For the copy and cpu paths, "
                      "mesa-vulkan-drivers "
                      "will do."},
        {"wrong_device", ALL, is_named && !fact(cpu_trial, "gpu"),
         "--device {requested_device} is no GPU that Baton can use.",
         "Give the Vulkan index or the UUID of another, or leave the option out."},
        {"wrong_device", ONE_GPU, is_named && !fact(device_of(facts, cpu_trial), "cuda"),
         "--device {requested_device} is {paths.cpu.gpu}, which CUDA does not see.",
         "Name a GPU that CUDA sees, or leave the option out."},
        {"opengl_on_other_gpu", OPENGL, is_not_nvidias && is_windows,
         "Windows puts OpenGL on another GPU, and CUDA shares textures only with NVIDIA's.",
         "On a laptop, open Settings, System, Display, Graphics, and give this program, or "
         "python.exe, High performance. On a desktop, plug the main monitor into the NVIDIA card."},
        {"no_opengl", OPENGL, is_windows && !fact(trial, "gpu"),
         "Windows gives no OpenGL 4.5 context on the GPU.", REINSTALL},
        {"opengl_on_mesa", ONLY(TRIAL_GL), is_not_nvidias,
         "OpenGL runs on {paths.gl.gpu}, and CUDA shares textures only with NVIDIA's driver.",
         HELP_EGL},
        {"no_opengl", ONLY(TRIAL_GL), !fact(trial, "gpu"),
         "EGL gives no OpenGL 4.5 context on the GPU.", HELP_EGL},
        {"window_on_mesa", ONLY(TRIAL_OPENGL_WINDOW), is_not_nvidias,
         "In a window, OpenGL runs on {window.opengl.gpu}, and CUDA shares textures only with "
         "NVIDIA's driver.",
         "On a laptop, set __NV_PRIME_RENDER_OFFLOAD=1 and __GLX_VENDOR_LIBRARY_NAME=nvidia. On a "
         "desktop, plug the monitor into the NVIDIA card."},
        {"no_window", WINDOWS, !fact(trial, "gpu"),
         "There is a display, but the GPU cannot draw on it.",
         is_windows
             ? "Use --serve or baton render, which need no window."
             : "Try __NV_PRIME_RENDER_OFFLOAD=0, or use baton render, which needs no window."},
        {"no_inline_kernels", ONLY(TRIAL_INLINE),
         json_is_false(fact(device_of(facts, trial), "vulkan.inline_kernels")),
         "This Vulkan driver cannot launch CUDA kernels.",
         "Only the inline path needs that: use another, or try a newer driver."},

        {"unexplained", ALL, true, "A path failed for a reason that the doctor does not know.",
         "Run baton with that --path, --verify and --validate, and report what it prints with the "
         "output of baton doctor --json."},
    };
    return first_rule(rules, COUNT_OF(rules), id);
}

// The diagnoses -----------------------------------------------------------------------------------

// Puts the fact in the place of each {where}.
static json_t *fill_in(const char *pattern, const json_t *facts)
{
    char text[2048] = "";
    for (const char *brace; (brace = strchr(pattern, '{')); pattern = strchr(brace, '}') + 1) {
        const struct phrase where = phrase("%.*s", (int)strcspn(brace + 1, "}"), brace + 1);
        const char *value = fact_text(facts, where.text);
        APPEND(text, "%.*s%s", (int)(brace - pattern), pattern, value ? value : "unknown");
    }
    APPEND(text, "%s", pattern);
    return json_text(text);
}

static void add_once(json_t **diagnoses, const struct rule *rule, const json_t *facts)
{
    for (size_t i = 0; i < json_array_size(*diagnoses); i++) {
        if (fact_is(json_array_get(*diagnoses, i), "id", rule->id))
            return;
    }
    json_t *diagnosis = json_object();
    json_put(&diagnosis, "id", json_text(rule->id));
    json_put(&diagnosis, "cause", fill_in(rule->cause, facts));
    json_put(&diagnosis, "cure", fill_in(rule->cure, facts));
    json_push(diagnoses, diagnosis);
}

json_t *diagnose(json_t *facts)
{
    json_t *out = json_array();
    for (enum trial_id id = 0; id < TRIAL_COUNT; id++) {
        json_t *trial = fact(facts, trial_places[id]);
        if (!trial || fact_is(trial, "status", "ok"))
            continue;
        struct rule rule = driver_rule(facts, trial, id);
        if (!rule.id)
            rule = graphics_rule(facts, trial, id);
        if (json_object_set_new(trial, "diagnosis", json_text(rule.id)) != 0) {
            json_decref(out);
            return NULL;
        }
        add_once(&out, &rule, facts);
    }
    return out;
}
