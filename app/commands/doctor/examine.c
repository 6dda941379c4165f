#include "commands/doctor/examine.h"

#include <stdlib.h>

#include "commands/doctor/question.h"
#include "measure/run_description.h"

#define FORMAT_VERSION 1

// The variables that steer CUDA, and those that choose a graphics driver.
static json_t *describe_driver_environment(void)
{
    // Only two NVIDIA_ variables are listed, as taking them all would print people's API keys.
    static const char *const starts[] = {
        "CUDA_",
        "NVIDIA_VISIBLE_DEVICES=",
        "NVIDIA_DRIVER_CAPABILITIES=",
        "VK_DRIVER_FILES=",
        "VK_ICD_FILENAMES=",
        "VK_LOADER_DRIVERS_",
        "__EGL_VENDOR_",
        "__GLX_VENDOR_",
        "__NV_PRIME_",
        "DRI_PRIME=",
        "LIBGL_ALWAYS_SOFTWARE=",
    };
    return describe_environment(starts, COUNT_OF(starts));
}

// The APIs and their devices ----------------------------------------------------------------------

// CUDA_VISIBLE_DEVICES may be set and yet hide nothing, so CUDA is asked again without it.
static json_t *find_hidden_uuids(const struct examination *examination, const json_t *cuda)
{
    if (!getenv("CUDA_VISIBLE_DEVICES"))
        return json_array();
    if (!fact(cuda, "init_result"))
        return json_null();
    json_t *all = ask(examination, (struct question){.topic = ASK_ALL_OF_CUDA}, json_object());
    const json_t *devices = fact(all, "devices");
    json_t *out = devices ? json_array() : json_null();
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const char *uuid = fact_text(json_array_get(devices, i), "uuid");
        if (uuid && !device_with_uuid(fact(cuda, "devices"), uuid))
            json_push(&out, json_text(uuid));
    }
    json_decref(all);
    return out;
}

static json_t *survey_apis(const struct examination *examination)
{
    json_t *cuda = ask(examination, (struct question){.topic = ASK_CUDA},
                       UNKNOWN_FACTS("status", "error", "version", "toolkit_version", "library",
                                     "library_version", "init_result"));
    json_put(&cuda, "hidden_uuids", find_hidden_uuids(examination, cuda));

    json_t *out = json_object();
    json_put(&out, "cuda", cuda);
    json_put(&out, "vulkan",
             ask(examination, (struct question){.topic = ASK_VULKAN}, json_object()));
    json_put(&out, "opengl",
             ask(examination, (struct question){.topic = ASK_OPENGL}, json_object()));
    return out;
}

// `view` is a device as one API sees it.
static void add_view(json_t **devices, const char *api, json_t *view)
{
    json_t *device = device_with_uuid(*devices, fact_text(view, "uuid"));
    if (!device || fact(device, api)) {
        device = UNKNOWN_FACTS("name", "uuid", "cuda", "vulkan", "opengl");
        json_put(&device, "name", json_text(fact_text(view, "name")));
        json_put(&device, "uuid", json_text(fact_text(view, "uuid")));
        json_put(&device, api, json_incref(view));
        json_push(devices, device);
    } else {
        json_object_set(device, api, view); // The key is there, so this cannot fail.
    }
}

// Removes the list of devices from each API's answer, and joins the lists by UUID.
static json_t *join_devices(json_t *apis)
{
    json_t *out = json_array();
    const char *name = NULL;
    json_t *api = NULL;
    json_object_foreach (apis, name, api) {
        const json_t *views = fact(api, "devices");
        for (size_t i = 0; i < json_array_size(views); i++)
            add_view(&out, name, json_array_get(views, i));
        json_object_del(api, "devices");
    }
    return out;
}

static json_t *do_uuids_match(const json_t *devices)
{
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *device = json_array_get(devices, i);
        if (fact(device, "cuda") && fact(device, "vulkan"))
            return json_true();
    }
    const bool can_compare = device_seen_by(devices, "cuda") && device_seen_by(devices, "vulkan");
    return can_compare ? json_false() : json_null();
}

// The trials --------------------------------------------------------------------------------------

// A trial that needs a hung driver is skipped, as it would only use up its own time limit too.
static bool needs_a_hung_driver(const struct trial *trial, const json_t *facts)
{
    const bool needs_cuda = trial->path != PATH_CPU || trial->has_window;
    const char *graphics = trial->path == PATH_GL ? "apis.opengl.status" : "apis.vulkan.status";
    return fact_is(facts, graphics, "hung") ||
           (needs_cuda && fact_is(facts, "apis.cuda.status", "hung"));
}

static json_t *try_path(const struct examination *examination, const json_t *facts,
                        enum path_id path, bool has_window)
{
    const struct trial trial = {path, has_window};
    if (needs_a_hung_driver(&trial, facts))
        return with_status(trial_blank(&trial), "skipped", "a driver that it needs has hung");
    return ask(examination, (struct question){ASK_FOR_TRIAL, trial}, trial_blank(&trial));
}

static json_t *try_paths(const struct examination *examination, const json_t *facts)
{
    json_t *out = json_object();
    for (enum path_id id = 0; id < PATH_COUNT; id++)
        json_put(&out, path_names[id], try_path(examination, facts, id, false));
    return out;
}

// Vulkan's window gets the path that --path auto would take. OpenGL's is tried apart, because there
// the window system chooses the GPU.
static json_t *try_windows(const struct examination *examination, const json_t *facts)
{
    json_t *out = ask(examination, (struct question){.topic = ASK_WINDOW_SYSTEM},
                      UNKNOWN_FACTS("status", "error", "system", "vulkan", "opengl"));
    if (!fact_is(out, "status", "ok"))
        return out;
    const enum path_id best = fact_is(facts, "paths.vulkan.status", "ok") ? PATH_VULKAN
                              : fact_is(facts, "paths.copy.status", "ok") ? PATH_COPY
                                                                          : PATH_CPU;
    json_put(&out, "vulkan", try_path(examination, facts, best, true));
    json_put(&out, "opengl", try_path(examination, facts, PATH_GL, true));
    return out;
}

enum status examine(const struct examination *examination, json_t **facts)
{
    json_t *apis = survey_apis(examination);
    json_t *devices = join_devices(apis);
    json_t *uuids_match = do_uuids_match(devices);

    *facts = json_object();
    json_put(facts, "format", json_integer(FORMAT_VERSION));
    json_put(facts, "version", json_text(BATON_VERSION));
    json_put(facts, "requested_device", json_text(examination->options->setup.device));
    // After the surveys: a driver that starts may load its module and make its device files.
    json_put(facts, "machine", describe_machine(examination->root));
    json_put(facts, "environment", describe_driver_environment());
    json_put(facts, "apis", apis);
    json_put(facts, "devices", devices);
    json_put(facts, "uuids_match", uuids_match);
    json_put(facts, "paths", try_paths(examination, *facts));
    json_put(facts, "window", try_windows(examination, *facts));
    json_put(facts, "diagnoses", diagnose(*facts));
    // If a child could not be started, that failure was recorded first, and is the one reported.
    return *facts && !failure_is_pending() ? STATUS_OK : FAIL_NO_MEMORY();
}
