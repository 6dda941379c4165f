#include "commands/doctor/surveys.h"
#include "gpu/gl/headless.h"
#include "gpu/platform.h"
#include "gpu/vulkan/adapter.h"
#include "gpu/vulkan/instance.h"
#include "gpu/window/window.h"

static json_t *describe_adapter(const struct adapter *adapter, uint32_t index)
{
    const uint32_t version = adapter->properties.apiVersion;
    const bool has_vulkan_1_3 = version >= VK_API_VERSION_1_3;
    const struct {
        const char *key;
        bool is_there;
    } features[] = {
        {"memory_fd",
         has_vulkan_1_3 && adapter_can_export_image(adapter, VK_FORMAT_R16G16B16A16_SFLOAT,
                                                    VK_IMAGE_USAGE_STORAGE_BIT)},
        {"binary_semaphore_fd",
         has_vulkan_1_3 && adapter_can_export_semaphore(adapter, VK_SEMAPHORE_TYPE_BINARY)},
        {"timeline_semaphore_fd",
         has_vulkan_1_3 && adapter_can_export_semaphore(adapter, VK_SEMAPHORE_TYPE_TIMELINE)},
        {"dma_buf", adapter->has_dma_buf},
        {"host_memory_import", adapter->has_host_import},
        {"inline_kernels", adapter->has_binary_import},
        {"cuda_in_graphics", adapter->has_external_queue},
    };

    json_t *out = json_object();
    json_put(&out, "name", json_text(adapter->properties.deviceName));
    json_put(&out, "uuid", json_text(has_vulkan_1_3 ? adapter->uuid : NULL));
    json_put(&out, "index", json_integer(index));
    json_put(&out, "version",
             json_sprintf("%u.%u.%u", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
                          VK_API_VERSION_PATCH(version)));
    json_put(&out, "driver", json_text(has_vulkan_1_3 ? adapter->driver.driverName : NULL));
    json_put(&out, "driver_version", json_text(has_vulkan_1_3 ? adapter->driver.driverInfo : NULL));
    for (size_t i = 0; i < COUNT_OF(features); i++)
        json_put(&out, features[i].key,
                 has_vulkan_1_3 ? json_boolean(features[i].is_there) : json_null());
    return out;
}

enum status survey_vulkan(json_t **answer)
{
    struct instance instance = {0};
    struct adapter adapters[MAX_ADAPTERS];
    uint32_t count = 0;
    TRY(instance_create(&instance, &(struct instance_params){0}));
    TRY(adapter_list(instance.handle, adapters, &count));

    json_t *devices = json_array();
    for (uint32_t i = 0; i < count; i++)
        json_push(&devices, describe_adapter(&adapters[i], i));
    json_put(answer, "devices", devices);
    return STATUS_OK;
}

static void add_current_context(void *devices)
{
    uint8_t bytes[UUID_BYTES];
    char uuid[UUID_TEXT_BYTES];
    const bool has_uuid = gl_device_uuid(bytes);
    if (has_uuid)
        uuid_format(bytes, uuid);
    const int version = epoxy_gl_version();

    json_t *out = json_object();
    json_put(&out, "name", json_text(gl_string(GL_RENDERER)));
    json_put(&out, "uuid", json_text(has_uuid ? uuid : NULL));
    json_put(&out, "version", json_sprintf("%d.%d", version / 10, version % 10));
    json_put(&out, "driver", json_text(gl_string(GL_VENDOR)));
    json_put(&out, "driver_version", json_text(gl_string(GL_VERSION)));
    json_put(&out, "memory_fd",
             json_boolean(epoxy_has_gl_extension(gpu_platform.gl_memory_extension)));
    json_put(&out, "semaphore_fd",
             json_boolean(epoxy_has_gl_extension(gpu_platform.gl_semaphore_extension)));
    json_push(devices, out);
}

enum status survey_opengl(json_t **answer)
{
    json_t *devices = json_array();
    const enum status status = headless_gl_visit_devices(add_current_context, &devices);
    json_put(answer, "devices", devices);
    return status;
}

enum status survey_window_system(json_t **answer)
{
    TRY(window_system_start());
    json_put(answer, "system", json_text(window_system_name()));
    return STATUS_OK;
}
