#include "commands/doctor/facts.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

#include "base/settings.h"
#include "base/text.h"

#define WIDTH 100
#define MARGIN 11
#define TEXT_BYTES 4096
#define GLUE '\x1f' // A space at which a line does not break.

static const struct {
    const char *key, *name;
} apis[] = {{"cuda", "CUDA"}, {"vulkan", "Vulkan"}, {"opengl", "OpenGL"}};

// Lines -------------------------------------------------------------------------------------------

// A label, and beside it the text, wrapped.
PRINTF_LIKE(2) static void print_row(const char *label, const char *format, ...)
{
    char text[TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    printf("  %-*s", MARGIN - 3, label);
    int column = MARGIN - 1;
    for (char *word = strtok(text, " "); word; word = strtok(NULL, " ")) {
        if (column >= MARGIN && column + 1 + text_length(word) > WIDTH) {
            column = MARGIN - 1;
            printf("\n%*s", column, "");
        }
        column += 1 + text_length(word);
        putchar(' ');
        for (; *word; word++) // The environment may hold a terminal escape.
            putchar(iscntrl((unsigned char)*word) ? ' ' : *word);
    }
    putchar('\n');
}

static const char *text_at(const json_t *facts, const char *where)
{
    const char *text = fact_text(facts, where);
    return text ? text : "unknown";
}

// Lists of features -------------------------------------------------------------------------------

struct list {
    char text[TEXT_BYTES];
};

// Any other key reads well enough with spaces for its underscores.
static const char *label_of(const char *key)
{
    static const char *const labels[][2] = {
        {"sm_count", "SMs"},
        {"mig", "MIG"},
        {"mps", "MPS"},
        {"tcc", "TCC mode"},
        {"dma_buf", "dma-buf"},
        {"gpudirect_rdma", "GPUDirect RDMA"},
        {"cuda_in_graphics", "CUDA in Graphics"},
        {"numa_node", "NUMA node"},
        {"green_context_min_sms", "least SMs in a green context"},
        {"green_context_step_sms", "in steps of"},
    };
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        if (!strcmp(key, labels[i][0]))
            return labels[i][1];
    }
    return key;
}

static void append_value(struct list *list, const json_t *value)
{
    if (json_is_string(value))
        APPEND(list->text, " %s", json_string_value(value));
    else if (json_is_integer(value))
        APPEND(list->text, " %lld", json_integer_value(value));
    else if (json_is_boolean(value))
        APPEND(list->text, " %s", json_is_true(value) ? "yes" : "no");
    else if (json_array_size(value) == 0)
        APPEND(list->text, " %s", json_is_array(value) ? "none" : "unknown");
    for (size_t i = 0; i < json_array_size(value); i++)
        APPEND(list->text, " %lld", json_integer_value(json_array_get(value, i)));
}

static void append_item(struct list *list, const char *label, const json_t *value)
{
    APPEND(list->text, "%s", *list->text ? "; " : "");
    char *item = list->text + strlen(list->text);
    APPEND(list->text, "%s:", label);
    append_value(list, value);
    for (; *item; item++) {
        if (*item == ' ' || *item == '_')
            *item = GLUE;
    }
}

// The sections ------------------------------------------------------------------------------------

static void print_machine(const json_t *machine)
{
    struct list list = {0};
    append_item(&list, "NVIDIA GPUs on the PCI bus", fact(machine, "nvidia_pci_gpus"));
    print_row("System", "%s%s%s", list.text, fact(machine, "container") ? "; in a container" : "",
              json_is_true(fact(machine, "wsl")) ? "; under WSL" : "");
    if (json_is_true(fact(machine, "windows")))
        return;
    const char *module = fact_text(machine, "kernel_module_version");
    print_row("Kernel", "module %s; /dev/nvidiactl %s; /dev/nvidia-uvm %s; /dev/nvidiaN %s",
              module ? module : "not found", text_at(machine, "device_files.control"),
              text_at(machine, "device_files.uvm"), text_at(machine, "device_files.gpu"));
}

static void print_apis(const json_t *answers)
{
    const json_t *cuda = fact(answers, "cuda");
    if (fact(cuda, "library"))
        print_row("CUDA", "the driver has %s, in %s; this build is for %s",
                  text_at(cuda, "version"), text_at(cuda, "library"),
                  text_at(cuda, "toolkit_version"));
    for (size_t i = 0; i < COUNT_OF(apis); i++) {
        const char *error = fact_text(fact(answers, apis[i].key), "error");
        if (error)
            print_row(apis[i].name, "%s", error);
    }
}

static void print_environment(json_t *environment)
{
    const char *label = "Set";
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach (environment, name, value) {
        print_row(label, "%s=%s", name, json_string_value(value));
        label = "";
    }
}

static void print_view(const char *api, json_t *view)
{
    struct list list = {0};
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach (view, key, value) {
        if (strcmp(key, "name") != 0 && strcmp(key, "uuid") != 0)
            append_item(&list, label_of(key), value);
    }
    print_row(api, "%s", view ? list.text : "does not see it");
}

static void print_device(const json_t *device)
{
    const bool is_shared = fact(device, "cuda") && fact(device, "vulkan");
    printf("\n%s\n", text_at(device, "name"));
    print_row("UUID", "%s%s", text_at(device, "uuid"),
              is_shared ? ", the same in CUDA and Vulkan" : "");
    for (size_t i = 0; i < COUNT_OF(apis); i++)
        print_view(apis[i].name, fact(device, apis[i].key));
}

static void print_trial(const char *label, const json_t *trial, const json_t *facts)
{
    const char *error = fact_text(trial, "error");
    const char *cuda_error = fact_text(facts, "apis.cuda.error");
    if (error && cuda_error && fact_is(trial, "status", "failed") && strstr(error, cuda_error))
        print_row(label, "failed: it needs CUDA");
    else if (error)
        print_row(label, "%s: %s", text_at(trial, "status"), error);
    else if (fact_is(trial, "presenter", "offscreen"))
        print_row(label, "works on %s", text_at(trial, "gpu"));
    else
        print_row(label, "works on %s, with the %s path and the %s presenter",
                  text_at(trial, "gpu"), text_at(trial, "path"), text_at(trial, "presenter"));
}

static void print_paths(const json_t *facts)
{
    puts("\nA round trip on each path");
    for (enum path_id id = 0; id < PATH_COUNT; id++)
        print_trial(path_names[id], fact(fact(facts, "paths"), path_names[id]), facts);
}

static void print_window(const json_t *facts)
{
    const json_t *window = fact(facts, "window");
    puts("\nA window");
    if (!fact_is(window, "status", "ok")) {
        print_row("System", "%s; baton render needs none", text_at(window, "error"));
        return;
    }
    print_row("System", "%s", text_at(window, "system"));
    print_trial("Vulkan", fact(window, "vulkan"), facts);
    print_trial("OpenGL", fact(window, "opengl"), facts);
}

static void print_verdict(const json_t *facts)
{
    const json_t *diagnoses = fact(facts, "diagnoses");
    if (fact_is(facts, "paths.vulkan.status", "ok"))
        printf("\nVulkan-CUDA interop works here%s.\n",
               json_array_size(diagnoses) > 0 ? ", but not everything else does" : "");
    else
        puts("\nVulkan-CUDA interop does not work here.");
    for (size_t i = 0; i < json_array_size(diagnoses); i++) {
        putchar('\n');
        print_row("Cause", "%s", text_at(json_array_get(diagnoses, i), "cause"));
        print_row("Cure", "%s", text_at(json_array_get(diagnoses, i), "cure"));
    }
}

void print_facts(const json_t *facts)
{
    printf("Baton %s\n", text_at(facts, "version"));
    print_machine(fact(facts, "machine"));
    print_apis(fact(facts, "apis"));
    print_environment(fact(facts, "environment"));
    const json_t *devices = fact(facts, "devices");
    for (size_t i = 0; i < json_array_size(devices); i++)
        print_device(json_array_get(devices, i));
    print_paths(facts);
    print_window(facts);
    print_verdict(facts);
}
