#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "base/names.h"
#include "base/text.h"
#include "commands/doctor/surveys.h"

#define PCI_VENDOR_NVIDIA "0x10de"
#define PCI_CLASS_DISPLAY "0x03"

static struct file_name under(const char *folder, const char *name)
{
    struct file_name path = {0};
    APPEND(path.text, "%s/%s", folder, name);
    return path;
}

// Empty if the file cannot be read.
static struct phrase first_line(const char *folder, const char *name)
{
    struct phrase line = {0};
    FILE *file = fopen(under(folder, name).text, "r");
    if (!file)
        return line;
    if (!fgets(line.text, sizeof line.text, file))
        line.text[0] = '\0';
    fclose(file);
    return line;
}

static bool exists(const char *folder, const char *name)
{
    return access(under(folder, name).text, F_OK) == 0;
}

static json_t *count_nvidia_gpus(const char *root)
{
    if (access(under(root, "sys/bus/pci/devices").text, R_OK) != 0)
        return json_null();
    int count = 0;
    glob_t found = {0};
    const bool has_any = glob(under(root, "sys/bus/pci/devices/*").text, 0, NULL, &found) == 0;
    for (size_t i = 0; has_any && i < found.gl_pathc; i++)
        count += starts_with(first_line(found.gl_pathv[i], "vendor").text, PCI_VENDOR_NVIDIA) &&
                 starts_with(first_line(found.gl_pathv[i], "class").text, PCI_CLASS_DISPLAY);
    globfree(&found);
    return json_integer(count);
}

// The open and the proprietary module word the line differently, but in both the version is the
// first word that is only digits and dots.
static json_t *kernel_module_version(const char *root)
{
    struct phrase line = first_line(root, "proc/driver/nvidia/version");
    for (char *word = strtok(line.text, " \n"); word; word = strtok(NULL, " \n")) {
        if (!word[strspn(word, "0123456789.")] && strchr(word, '.'))
            return json_text(word);
    }
    return json_null();
}

// One usable match is enough: a scheduler denies a job the other jobs' GPUs.
static json_t *device_file_state(const char *root, const char *pattern)
{
    glob_t found = {0};
    const bool has_any = glob(under(root, pattern).text, 0, NULL, &found) == 0;
    bool is_usable = false;
    for (size_t i = 0; has_any && i < found.gl_pathc; i++)
        is_usable |= access(found.gl_pathv[i], R_OK | W_OK) == 0;
    globfree(&found);
    return json_text(is_usable ? "usable" : has_any ? "denied" : "missing");
}

// Not every container leaves a mark, so the answer is never false.
static json_t *is_container(const char *root)
{
    static const char *const marks[] = {".dockerenv", "run/.containerenv", "run/systemd/container",
                                        ".singularity.d"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        // systemd counts WSL itself as a container.
        if (exists(root, marks[i]) && !starts_with(first_line(root, marks[i]).text, "wsl"))
            return json_true();
    }
    return json_null();
}

static bool is_wsl(const char *root)
{
    const struct phrase release = first_line(root, "proc/sys/kernel/osrelease");
    return exists(root, "dev/dxg") || strstr(release.text, "microsoft") ||
           strstr(release.text, "Microsoft");
}

json_t *describe_machine(const char *root)
{
    json_t *files = json_object();
    json_put(&files, "control", device_file_state(root, "dev/nvidiactl"));
    json_put(&files, "uvm", device_file_state(root, "dev/nvidia-uvm"));
    json_put(&files, "gpu", device_file_state(root, "dev/nvidia[0-9]*"));

    json_t *out = json_object();
    json_put(&out, "nvidia_pci_gpus", count_nvidia_gpus(root));
    json_put(&out, "kernel_module_version", kernel_module_version(root));
    json_put(&out, "device_files", files);
    json_put(&out, "container", is_container(root));
    json_put(&out, "wsl", json_boolean(is_wsl(root)));
    json_put(&out, "windows", json_false());
    return out;
}

// The file that libcuda.so.1 led to. Its name, such as libcuda.so.580.65.06, has the release.
void describe_cuda_library(json_t **answer)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    if (!maps)
        return;
    char line[PATH_BYTES + 128];
    const char *name = NULL;
    while (!name && fgets(line, sizeof line, maps))
        name = strstr(line, "/libcuda.so");
    fclose(maps);
    if (!name)
        return;
    line[strcspn(line, "\n")] = '\0';
    json_put(answer, "library", json_text(strchr(line, '/')));
    char release[32];
    if (sscanf(name, "/libcuda.so.%31[0-9.]", release) == 1 && strcspn(release, ".") >= 3)
        json_put(answer, "library_version", json_text(release));
}
