// Creating, adopting, exporting and importing, on lavapipe. It can export memory but not
// semaphores, so these are contexts with no CUDA, as one of two processes would have.
#include <fcntl.h>

#include "base/validation.h"
#include "gpu/cuda/interop.h"
#include "gpu/vulkan/commands.h"
#include "gpu/vulkan/resources.h"
#include "support/own_memory.h"
#include "support/shell.h"

#define TRANSFERS (VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT)

static struct gpu gpu;
static baton_context *context;
static int fds_at_start;

static int start(void **state)
{
    (void)state;
    assert_ok(
        gpu_create(&gpu, &(struct instance_params){.validate = true}, &(struct adapter_choice){0}));
    baton_context_params params = interop_params_for(&gpu);
    params.flags = BATON_CONTEXT_VULKAN_ONLY;
    assert_baton(baton_context_create(&params, &context));
    fds_at_start = count_open_fds();
    return 0;
}

// Destroys `buffer`, which the import outlives.
static void check_import_sees(baton_buffer *buffer, const baton_buffer_params *params)
{
    const char written[16] = "across the wall";
    char seen[sizeof written] = "";
    baton_exported_memory memory;
    baton_buffer *imported = NULL;
    assert_ok(gpu_fill_buffer(&gpu, baton_buffer_vulkan_buffer(buffer), written, sizeof written));
    assert_baton(baton_buffer_export(buffer, &memory));
    memory.reserved[0] = 1; // As a later release might.
    assert_baton(baton_buffer_import(context, params, &memory, &imported));
    assert_int_equal(fcntl((int)memory.handle, F_GETFD), FD_CLOEXEC); // It is still ours.
    baton_handle_close(&memory.handle);
    assert_int_equal(memory.handle, 0);
    baton_buffer_destroy(&buffer);

    assert_ok(gpu_read_buffer(&gpu, baton_buffer_vulkan_buffer(imported), seen, sizeof seen));
    assert_string_equal(seen, written);
    assert_true(baton_buffer_size(imported) == params->size &&
                !baton_buffer_cuda_pointer(imported));
    assert_error(baton_buffer_export(imported, &memory), BATON_ERROR_INVALID_ARGUMENT, "imported");
    baton_buffer_destroy(&imported);
}

TEST(a_buffer_is_seen_through_its_export)
{
    const baton_buffer_params params = {.size = 1001, .usage = TRANSFERS};
    baton_buffer *buffer = NULL;
    assert_baton(baton_buffer_create(context, &params, &buffer));
    check_import_sees(buffer, &params);

    struct own_memory own = own_buffer(&gpu, &params);
    assert_baton(baton_buffer_adopt(context, &params, own.buffer, &own.allocation, &buffer));
    check_import_sees(buffer, &params);
    own_memory_destroy(&gpu, &own); // Validation would report it, had the library done so too.
}

TEST(an_image_is_seen_through_its_export)
{
    const baton_image_params params = {5, 3, .format = VK_FORMAT_R8_UINT, .mip_levels = 2,
                                       .layers = 2};
    const struct extent size = {5, 3};
    baton_image *image = NULL;
    baton_image *imported = NULL;
    baton_exported_memory memory;
    struct gpu_buffer host = {0};
    assert_baton(baton_image_create(context, &params, &image));
    assert_baton(baton_image_export(image, &memory));
    assert_baton(baton_image_import(context, &params, &memory, &imported));
    baton_handle_close(&memory.handle);
    assert_false(baton_image_cuda_array(image) || baton_image_cuda_texture(imported));

    assert_ok(gpu_host_buffer_create(&gpu, 15, &host));
    assert_ok(gpu_fill_image(&gpu, baton_image_vulkan_image(image), size, "fifteen texels", 15));
    assert_ok(gpu_begin(gpu.setup_commands)); // lavapipe has no layouts to lose.
    record_transition(gpu.setup_commands, baton_image_vulkan_image(imported), USE_DISCARD,
                      USE_COPY_SOURCE);
    record_download(gpu.setup_commands, baton_image_vulkan_image(imported), host.handle, size);
    assert_ok(gpu_run_setup(&gpu));
    assert_string_equal(host.mapped, "fifteen texels");
    gpu_buffer_destroy(&gpu, &host);
    baton_image_destroy(&image);
    baton_image_destroy(&imported);
}

TEST(memory_that_cannot_be_right_is_refused)
{
    const baton_result invalid = BATON_ERROR_INVALID_ARGUMENT;
    const baton_buffer_params params = {.size = 4096, .usage = TRANSFERS};
    struct own_memory own = own_buffer(&gpu, &params);
    baton_buffer *buffer = NULL;
    baton_allocation wrong = own.allocation;
    wrong.size = params.size;
    assert_error(baton_buffer_adopt(context, &params, own.buffer, &wrong, &buffer), invalid,
                 "whole allocation");
    wrong = own.allocation;
    wrong.flags = BATON_MEMORY_DEDICATED;
    assert_error(baton_buffer_adopt(context, &params, own.buffer, &wrong, &buffer), invalid,
                 "no offset");
    assert_error(baton_buffer_adopt(context, &params, own.buffer, NULL, &buffer), invalid, "NULL");

    baton_exported_memory right;
    assert_baton(baton_buffer_adopt(context, &params, own.buffer, &own.allocation, &buffer));
    assert_baton(baton_buffer_export(buffer, &right));
    baton_buffer_destroy(&buffer);
    static const char *const causes[] = {"another GPU",          "do not fit", "multiple of",
                                         "memory type",          "no handle",  "cannot duplicate",
                                         "another Vulkan driver"};
    baton_exported_memory cases[COUNT_OF(causes)] = {right, right, right, right,
                                                     right, right, right};
    cases[0].device_uuid[15] ^= 1;
    cases[1].offset = UINT64_MAX - 100;
    cases[2].offset++;
    cases[3].memory_type = 31;
    cases[4].handle = 0;
    cases[5].handle = 987;
    cases[6].driver_uuid[15] ^= 1;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_error(baton_buffer_import(context, &params, &cases[i], &buffer), invalid, causes[i]);
        assert_null(buffer);
    }
    baton_handle_close(&right.handle);
    own_memory_destroy(&gpu, &own);
}

TEST(an_image_to_adopt_must_be_as_described)
{
    baton_image_params params = {
        64, 64, VK_FORMAT_R8G8B8A8_UNORM, VK_IMAGE_USAGE_SAMPLED_BIT, .mip_levels = 1, .layers = 1};
    struct own_memory own = own_image(&gpu, &params);
    baton_image *image = NULL;
    assert_baton(
        baton_vulkan_export_memory(context, own.allocation.memory, &own.allocation.handle));
    assert_baton(baton_image_adopt(context, &params, own.image, &own.allocation, &image));
    assert_ptr_equal(baton_image_vulkan_image(image), own.image);
    baton_image_destroy(&image);

    params.format = VK_FORMAT_R8_UNORM;
    assert_error(baton_image_adopt(context, &params, own.image, &own.allocation, &image),
                 BATON_ERROR_INVALID_ARGUMENT, "not created as params say");
    params.format = VK_FORMAT_UNDEFINED;
    assert_error(baton_image_adopt(context, &params, own.image, &own.allocation, &image),
                 BATON_ERROR_INVALID_ARGUMENT, "format and usage");
    baton_handle_close(&own.allocation.handle);
    own_memory_destroy(&gpu, &own);
}

TEST(what_the_context_lacks_is_named)
{
    baton_buffer *buffer = NULL;
    baton_semaphore *semaphore = NULL;
    const baton_buffer_params in_cuda = {.size = 1, .flags = BATON_BUFFER_ALLOCATE_IN_CUDA};
    assert_error(baton_buffer_create(context, &in_cuda, &buffer), BATON_ERROR_INVALID_ARGUMENT,
                 "BATON_CONTEXT_VULKAN_ONLY");
    assert_error(baton_buffer_create(context, &(baton_buffer_params){0}, &buffer),
                 BATON_ERROR_INVALID_ARGUMENT, "0 bytes");
    uint32_t count = 0;
    const char *const *extensions = baton_vulkan_device_extensions(&count);
    assert_error(baton_semaphore_create(context, NULL, &semaphore), BATON_ERROR_UNSUPPORTED,
                 extensions[count - 1]);
}

TEST(nothing_is_left_behind)
{
    assert_int_equal(count_open_fds(), fds_at_start);
    baton_context_destroy(&context);
    gpu_destroy(&gpu);
    assert_ok(validation_verdict());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_buffer_is_seen_through_its_export),
        cmocka_unit_test(an_image_is_seen_through_its_export),
        cmocka_unit_test(memory_that_cannot_be_right_is_refused),
        cmocka_unit_test(an_image_to_adopt_must_be_as_described),
        cmocka_unit_test(what_the_context_lacks_is_named),
        cmocka_unit_test(nothing_is_left_behind),
    };
    return cmocka_run_group_tests(tests, start, NULL);
}
