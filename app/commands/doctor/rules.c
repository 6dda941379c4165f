#include "commands/doctor/rules.h"

#include <stdlib.h>
#include <string.h>

#define ONLY(trial) (1u << (trial))
#define OPENGL (ONLY(TRIAL_GL) | ONLY(TRIAL_OPENGL_WINDOW))
#define ONE_GPU (OPENGL | ONLY(TRIAL_VULKAN) | ONLY(TRIAL_INLINE)) // For graphics and CUDA both.
#define CUDA (ONE_GPU | ONLY(TRIAL_COPY))
#define WINDOWS (ONLY(TRIAL_VULKAN_WINDOW) | ONLY(TRIAL_OPENGL_WINDOW))
#define ALL (ONLY(TRIAL_COUNT) - 1)

// The machine -------------------------------------------------------------------------------------

static bool holds(const struct symptoms *symptoms, const char *where)
{
    return json_is_true(fact(symptoms->facts, where));
}

static const json_t *first_cuda_device(const struct symptoms *symptoms)
{
    return device_seen_by(fact(symptoms->facts, "devices"), "cuda");
}

static bool is_wsl(const struct symptoms *symptoms)
{
    return holds(symptoms, "machine.wsl");
}

static bool gave_no_answer(const json_t *child)
{
    return !fact_is(child, "status", "ok") && !fact_is(child, "status", "failed");
}

static bool has_driver_fault(const struct symptoms *symptoms)
{
    return gave_no_answer(symptoms->trial) || gave_no_answer(fact(symptoms->facts, "apis.cuda")) ||
           gave_no_answer(fact(symptoms->facts, "apis.vulkan"));
}

static bool cuda_has_no_device(const struct symptoms *symptoms)
{
    return !first_cuda_device(symptoms);
}

// WSL's GPU is on no bus that Linux sees.
static bool has_no_gpu(const struct symptoms *symptoms)
{
    const json_t *count = fact(symptoms->facts, "machine.nvidia_pci_gpus");
    return count && json_integer_value(count) == 0 && !is_wsl(symptoms) &&
           cuda_has_no_device(symptoms) && !fact(symptoms->facts, "machine.kernel_module_version");
}

static bool has_device_file(const struct symptoms *symptoms, const char *state)
{
    const json_t *files = fact(symptoms->facts, "machine.device_files");
    return fact_is(files, "control", state) || fact_is(files, "uvm", state) ||
           fact_is(files, "gpu", state);
}

static bool is_denied(const struct symptoms *symptoms)
{
    return cuda_has_no_device(symptoms) && has_device_file(symptoms, "denied");
}

static bool lacks_device_files(const struct symptoms *symptoms)
{
    return cuda_has_no_device(symptoms) && has_device_file(symptoms, "missing");
}

static bool container_lacks_device_files(const struct symptoms *symptoms)
{
    return lacks_device_files(symptoms) && holds(symptoms, "machine.container");
}

static bool lacks_kernel_module(const struct symptoms *symptoms)
{
    return lacks_device_files(symptoms) && !fact(symptoms->facts, "machine.kernel_module_version");
}

// CUDA --------------------------------------------------------------------------------------------

static bool is_built_without_cuda(const struct symptoms *symptoms)
{
    return !fact(symptoms->facts, "apis.cuda.toolkit_version");
}

static bool is_hidden(const struct symptoms *symptoms)
{
    const json_t *hidden = fact(symptoms->facts, "apis.cuda.hidden_uuids");
    for (size_t i = 0; i < json_array_size(hidden); i++) {
        if (cuda_has_no_device(symptoms) ||
            fact_is(symptoms->trial, "uuid", json_string_value(json_array_get(hidden, i))))
            return true;
    }
    return false;
}

static bool wsl_lacks_driver(const struct symptoms *symptoms)
{
    return is_wsl(symptoms) && cuda_has_no_device(symptoms);
}

static bool lacks_driver(const struct symptoms *symptoms)
{
    return !fact(symptoms->facts, "apis.cuda.library") &&
           !fact(symptoms->facts, "apis.cuda.init_result");
}

static bool container_lacks_driver(const struct symptoms *symptoms)
{
    return lacks_driver(symptoms) && holds(symptoms, "machine.container");
}

static bool lacks_only_library(const struct symptoms *symptoms)
{
    return lacks_driver(symptoms) && fact(symptoms->facts, "machine.kernel_module_version");
}

static bool has_stub(const struct symptoms *symptoms)
{
    const char *library = fact_text(symptoms->facts, "apis.cuda.library");
    return library && strstr(library, "/stubs/");
}

// NVIDIA's forward compatibility packages differ from the module on purpose, and work.
static bool has_two_versions(const struct symptoms *symptoms)
{
    const json_t *cuda = fact(symptoms->facts, "apis.cuda");
    const char *module = fact_text(symptoms->facts, "machine.kernel_module_version");
    const bool differ =
        module && fact(cuda, "library_version") && !fact_is(cuda, "library_version", module);
    return fact_is(cuda, "init_result", "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH") ||
           fact_is(cuda, "init_result", "CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE") ||
           (differ && cuda_has_no_device(symptoms) && !is_denied(symptoms));
}

static long major_version(const struct symptoms *symptoms, const char *where)
{
    const char *version = fact_text(symptoms->facts, where);
    return version ? strtol(version, NULL, 10) : 0;
}

static bool has_old_driver(const struct symptoms *symptoms)
{
    const long driver = major_version(symptoms, "apis.cuda.version");
    if (driver == 0) // One from before 525 cannot even be asked.
        return !fact(symptoms->facts, "apis.cuda.init_result");
    return driver < major_version(symptoms, "apis.cuda.toolkit_version");
}

static bool is_mig(const struct symptoms *symptoms)
{
    return json_is_true(fact(first_cuda_device(symptoms), "cuda.mig"));
}

static const json_t *device_of_trial(const struct symptoms *symptoms)
{
    return device_with_uuid(fact(symptoms->facts, "devices"), fact_text(symptoms->trial, "uuid"));
}

static bool compute_mode_refuses(const struct symptoms *symptoms)
{
    const json_t *own = device_of_trial(symptoms);
    const json_t *device = fact(own, "cuda") ? own : first_cuda_device(symptoms);
    const char *error = fact_text(symptoms->trial, "error");
    return fact_is(device, "cuda.compute_mode", "prohibited") ||
           (fact_is(device, "cuda.compute_mode", "exclusive_process") && error &&
            strstr(error, "CUDA_ERROR_DEVICE_UNAVAILABLE"));
}

// Graphics ----------------------------------------------------------------------------------------

static bool lacks_graphics(const struct symptoms *symptoms)
{
    return !holds(symptoms, "uuids_match");
}

static bool container_lacks_graphics(const struct symptoms *symptoms)
{
    return lacks_graphics(symptoms) && holds(symptoms, "machine.container");
}

static bool lacks_vulkan(const struct symptoms *symptoms)
{
    return !device_seen_by(fact(symptoms->facts, "devices"), "vulkan");
}

// The cpu path takes any device that exists, so it tells which one --device named.
static bool names_no_device(const struct symptoms *symptoms)
{
    return fact(symptoms->facts, "requested_device") && !fact(symptoms->facts, "paths.cpu.gpu");
}

static bool names_foreign_device(const struct symptoms *symptoms)
{
    const json_t *named = device_with_uuid(fact(symptoms->facts, "devices"),
                                           fact_text(symptoms->facts, "paths.cpu.uuid"));
    return fact(symptoms->facts, "requested_device") && !fact(named, "cuda");
}

static bool is_on_mesa(const struct symptoms *symptoms)
{
    const char *driver = fact_text(symptoms->trial, "driver");
    return driver && !strstr(driver, "NVIDIA");
}

static bool got_no_gpu(const struct symptoms *symptoms)
{
    return !fact(symptoms->trial, "gpu");
}

static bool lacks_inline_kernels(const struct symptoms *symptoms)
{
    return json_is_false(fact(device_of_trial(symptoms), "vulkan.inline_kernels"));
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
#define PASS_THE_GPU                                                                               \
    "Install the driver and NVIDIA's container toolkit on the host, and start the container with " \
    "--gpus all and NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics."

const struct rule rules[] = {
    {"driver_fault", ALL, has_driver_fault, "A driver hung or crashed.",
     "Look for NVRM and Xid lines in the output of dmesg. Reboot, and if it happens again, "
     "reinstall the driver."},
    {"cuda_visible_devices", CUDA, is_hidden,
     "CUDA_VISIBLE_DEVICES is \"{environment.CUDA_VISIBLE_DEVICES}\", which hides the GPU from "
     "CUDA.",
     "Unset it, or name the GPU in it."},
    {"no_gpu", CUDA, has_no_gpu, "This machine has no NVIDIA GPU: there is none on its PCI bus.",
     "Use --path cpu, or a machine that has an NVIDIA GPU and its driver."},
    {"built_without_cuda", CUDA, is_built_without_cuda,
     "This program was built without the CUDA toolkit.",
     "Install CUDA 12 or later, and build it again with -DBATON_CUDA=ON."},

    {"no_driver", CUDA, wsl_lacks_driver, "CUDA finds no GPU under WSL.",
     "Install NVIDIA's driver in Windows, and run wsl --update. Install no driver inside WSL: it "
     "would hide the one that Windows provides."},
    {"no_driver", CUDA, container_lacks_driver, "This container has no NVIDIA driver.",
     PASS_THE_GPU},
    {"no_driver", CUDA, lacks_only_library,
     "NVIDIA's kernel module is loaded, but its libcuda.so.1 cannot be.",
     "Install the libraries of driver {machine.kernel_module_version}, or add their folder to "
     "LD_LIBRARY_PATH."},
    {"no_driver", CUDA, lacks_driver, "NVIDIA's driver is not installed.",
     "Install it from your distribution, with its Vulkan and OpenGL libraries, and reboot."},
    {"stub_library", CUDA, has_stub,
     "{apis.cuda.library} is the toolkit's stub, which is only for linking.",
     "Take its folder out of LD_LIBRARY_PATH, and remove any link to it named libcuda.so.1."},
    {"version_mismatch", CUDA, has_two_versions,
     "The kernel module's version is {machine.kernel_module_version}, and that of "
     "{apis.cuda.library} is {apis.cuda.library_version}. They must be the same.",
     "If the driver was just upgraded, reboot. Otherwise remove that library, so that the module's "
     "own is found."},
    {"old_driver", CUDA, has_old_driver,
     "The driver is too old for this build, which is for CUDA {apis.cuda.toolkit_version}.",
     "Upgrade it: CUDA 12 needs 525 or later, and CUDA 13 needs 580."},
    {"no_permission", CUDA, is_denied, "This user may not read and write /dev/nvidia*.",
     "Join the group that ls -l /dev/nvidia* shows, and log in again. Under a job scheduler, ask "
     "for a GPU."},
    {"no_device_files", CUDA, container_lacks_device_files,
     "This container has the driver's libraries, but not all of /dev/nvidia*.", PASS_THE_GPU},
    {"no_kernel_module", CUDA, lacks_kernel_module, "NVIDIA's kernel module is not loaded.",
     "Run modprobe nvidia as root. If that fails, dmesg says why: usually nouveau has the GPU, "
     "Secure Boot refuses the module, or it was not built for this kernel."},
    {"no_device_files", CUDA, lacks_device_files,
     "The kernel module is loaded, but some of /dev/nvidia* are missing.",
     "Run nvidia-modprobe -c 0 and nvidia-modprobe -c 0 -u as root, which make them."},
    {"cuda_fails", CUDA, cuda_has_no_device,
     "The driver is in place, but CUDA does not start: {apis.cuda.error}.",
     "See what nvidia-smi and dmesg say. A GPU in MIG mode needs an instance, and a server with "
     "NVSwitch needs its fabric manager running."},
    {"compute_mode", CUDA, compute_mode_refuses,
     "The GPU's compute mode allows this process no CUDA context.",
     "Wait for the process that has the GPU, if there is one, or run nvidia-smi -c DEFAULT as "
     "root."},

    {"wsl", ONE_GPU, is_wsl, "Under WSL, CUDA cannot share memory with Vulkan or OpenGL.",
     "Use --path copy, or run Linux itself."},
    {"mig", ONE_GPU, is_mig, "CUDA's device is a MIG instance, and most profiles have no graphics.",
     "Use --path copy, or a whole GPU."},
    {"no_graphics_libraries", ONE_GPU, container_lacks_graphics, NO_GRAPHICS,
     "Start the container with "
     "NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics. " HELP_THE_LOADERS},
    {"no_graphics_libraries", ONE_GPU, lacks_graphics, NO_GRAPHICS,
     "Install the driver's Vulkan and OpenGL libraries, which packages for servers leave "
     "out. " HELP_THE_LOADERS},
    {"no_vulkan", ALL & ~OPENGL, lacks_vulkan, "Vulkan has no device at all.",
     "Install libvulkan1 and a Vulkan driver. For the copy and cpu paths, mesa-vulkan-drivers "
     "will do."},
    {"wrong_device", ALL, names_no_device,
     "--device {requested_device} is no GPU that Baton can use.",
     "Give the Vulkan index or the UUID of another, or leave the option out."},
    {"wrong_device", ONE_GPU, names_foreign_device,
     "--device {requested_device} is {paths.cpu.gpu}, which CUDA does not see.",
     "Name a GPU that CUDA sees, or leave the option out."},
    {"opengl_on_mesa", ONLY(TRIAL_GL), is_on_mesa,
     "OpenGL runs on {paths.gl.gpu}, and CUDA shares textures only with NVIDIA's driver.",
     HELP_EGL},
    {"no_opengl", ONLY(TRIAL_GL), got_no_gpu, "EGL gives no OpenGL 4.5 context on the GPU.",
     HELP_EGL},
    {"window_on_mesa", ONLY(TRIAL_OPENGL_WINDOW), is_on_mesa,
     "In a window, OpenGL runs on {window.opengl.gpu}, and CUDA shares textures only with NVIDIA's "
     "driver.",
     "On a laptop, set __NV_PRIME_RENDER_OFFLOAD=1 and __GLX_VENDOR_LIBRARY_NAME=nvidia. On a "
     "desktop, plug the monitor into the NVIDIA card."},
    {"no_window", WINDOWS, got_no_gpu, "There is a display, but the GPU cannot draw on it.",
     "Try __NV_PRIME_RENDER_OFFLOAD=0, or use baton render, which needs no window."},
    {"no_inline_kernels", ONLY(TRIAL_INLINE), lacks_inline_kernels,
     "This Vulkan driver cannot launch CUDA kernels.",
     "Only the inline path needs that: use another, or try a newer driver."},

    {"unexplained", ALL, NULL, "A path failed for a reason that the doctor does not know.",
     "Run baton with that --path, --verify and --validate, and report what it prints with the "
     "output of baton doctor --json."},
};
