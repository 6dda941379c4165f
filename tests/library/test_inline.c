// The calls that inline.h makes, on a Vulkan device that only takes notes.
#include <baton/inline.h>

#include <baton/gl.h>

#include "support/library.h"

static struct {
    bool lacks_extensions, has_wide_handles;
    VkBaseInStructure module_chain;
    int modules, functions;
    VkCuLaunchInfoNVX launch;
} notes;

#define ANY_HANDLE ((void *)&notes)

static VkResult create_module(VkDevice device, const VkCuModuleCreateInfoNVX *create,
                              const void *allocator, VkCuModuleNVX *out)
{
    (void)device, (void)allocator;
    *out = ANY_HANDLE; // Even on failure, when it is undefined.
    if (create->dataSize != sizeof "fatbin")
        return VK_ERROR_INITIALIZATION_FAILED;
    notes.modules++;
    notes.module_chain =
        create->pNext ? *(const VkBaseInStructure *)create->pNext : (VkBaseInStructure){0};
    return VK_SUCCESS;
}

static VkResult create_function(VkDevice device, const VkCuFunctionCreateInfoNVX *create,
                                const void *allocator, VkCuFunctionNVX *out)
{
    (void)device, (void)allocator;
    *out = ANY_HANDLE;
    if (!strcmp(create->pName, "absent"))
        return VK_ERROR_INITIALIZATION_FAILED;
    notes.functions++;
    return VK_SUCCESS;
}

static void destroy_module(void)
{
    assert_int_equal(notes.functions, 0);
    notes.modules--;
}

static void destroy_function(void)
{
    notes.functions--;
}

static void note_launch(VkCommandBuffer commands, const VkCuLaunchInfoNVX *launch)
{
    (void)commands;
    notes.launch = *launch;
}

static uint32_t get_handle(VkDevice device, const VkImageViewHandleInfoNVX *query)
{
    (void)device;
    return 0x80000000u + query->descriptorType;
}

static uint64_t get_wide_handle(VkDevice device, const VkImageViewHandleInfoNVX *query)
{
    return (uint64_t)(query->sampler == ANY_HANDLE) << 32 | get_handle(device, query);
}

static void give_uuid(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *properties)
{
    (void)device;
    ((VkPhysicalDeviceIDProperties *)properties->pNext)->deviceUUID[0] = 1;
}

static PFN_vkVoidFunction look_up(void *owner, const char *name)
{
    (void)owner;
    const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } known[] = {
        {"vkCreateCuModuleNVX", (PFN_vkVoidFunction)create_module},
        {"vkCreateCuFunctionNVX", (PFN_vkVoidFunction)create_function},
        {"vkDestroyCuModuleNVX", destroy_module},
        {"vkDestroyCuFunctionNVX", destroy_function},
        {"vkCmdCuLaunchKernelNVX", (PFN_vkVoidFunction)note_launch},
        {"vkGetImageViewHandleNVX", (PFN_vkVoidFunction)get_handle},
    };
    if (!strcmp(name, "vkGetPhysicalDeviceProperties2"))
        return (PFN_vkVoidFunction)give_uuid;
    if (!strcmp(name, "vkGetImageViewHandle64NVX"))
        return notes.has_wide_handles ? (PFN_vkVoidFunction)get_wide_handle : NULL;
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (!strcmp(name, known[i].name))
            return notes.lacks_extensions ? NULL : known[i].function;
    }
    return strcmp(name, "vkGetDeviceProcAddr") ? abort : (PFN_vkVoidFunction)look_up;
}

static baton_context *vulkan_only_context(void)
{
    const baton_context_params params = {
        .get_instance_proc_addr = (PFN_vkGetInstanceProcAddr)look_up,
        .instance = ANY_HANDLE,
        .physical_device = ANY_HANDLE,
        .device = ANY_HANDLE,
        .flags = BATON_CONTEXT_VULKAN_ONLY,
    };
    baton_context *context = NULL;
    assert_baton(baton_context_create(&params, &context));
    assert_null(baton_context_cuda_context(context));
    return context;
}

static const baton_inline_module_params fatbin = {.code = "fatbin", .code_bytes = sizeof "fatbin"};

TEST(a_kernel_is_loaded_once_launched_and_freed)
{
    baton_context *context = vulkan_only_context();
    baton_inline_module *module = NULL;
    CUsurfObject surface = 0;
    assert_baton(baton_inline_module_create(context, &fatbin, &module));
    assert_baton(baton_inline_surface(context, ANY_HANDLE, &surface));
    assert_int_equal(surface, 0x80000000u + VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
    baton_context_destroy(&context); // The module keeps it alive.

    const void *arguments[] = {&surface};
    baton_inline_launch launch = {
        .grid = {7, 5}, .block = {32}, .arguments = arguments, .argument_count = 1};
    assert_error(baton_inline_module_kernel(module, "absent", &launch.kernel),
                 BATON_ERROR_INVALID_ARGUMENT, "\"absent\"");
    for (int i = 0; i < 4; i++)
        assert_baton(baton_inline_module_kernel(module, i % 2 ? "a" : "b", &launch.kernel));
    assert_int_equal(notes.functions, 2);

    assert_baton(baton_inline_record(ANY_HANDLE, &launch));
    const VkCuLaunchInfoNVX *seen = &notes.launch;
    assert_true(seen->gridDimX == 7 && seen->gridDimY == 5 && seen->gridDimZ == 1);
    assert_true(seen->blockDimX == 32 && seen->blockDimY == 1 && seen->blockDimZ == 1);
    assert_true(seen->paramCount == 1 && seen->pParams == arguments);

    launch.shared_bytes = 48 * 1024;
    assert_int_equal(baton_inline_record(ANY_HANDLE, &launch), BATON_ERROR_UNSUPPORTED);
    assert_int_equal(seen->sharedMemBytes, 0);
    baton_inline_module_destroy(&module);
    assert_int_equal(notes.modules, 0);
}

TEST(textures_have_all_64_bits_or_are_refused)
{
    baton_inline_module_params params = fatbin;
    params.flags = BATON_INLINE_TEXTURES;
    for (int is_new = 0; is_new < 2; is_new++) {
        notes.has_wide_handles = is_new;
        baton_context *context = vulkan_only_context();
        baton_inline_module *module = NULL;
        CUtexObject texture = 1;
        const baton_result expected = is_new ? BATON_OK : BATON_ERROR_UNSUPPORTED;
        assert_int_equal(baton_inline_module_create(context, &params, &module), expected);
        assert_int_equal(baton_inline_texture(context, ANY_HANDLE, ANY_HANDLE, &texture), expected);
        assert_int_equal(texture,
                         is_new * (0x180000000 + VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER));
        assert_int_equal(notes.module_chain.sType, is_new * 1000029004);
        baton_inline_module_destroy(&module);
        baton_context_destroy(&context);
    }
}

TEST(what_cannot_work_is_refused_by_name)
{
    baton_context *context = vulkan_only_context();
    baton_inline_module *module = NULL;
    baton_image *image = NULL;
    assert_int_equal(
        baton_inline_module_create(
            context, &(baton_inline_module_params){.code = "x", .code_bytes = 1}, &module),
        BATON_ERROR_UNSUPPORTED);
    assert_true(!module && notes.modules == 0);
    assert_error(baton_gl_image_register(context, &(baton_gl_image_params){.texture = 1}, &image),
                 BATON_ERROR_INVALID_ARGUMENT, "BATON_CONTEXT_VULKAN_ONLY");
    baton_context_destroy(&context);

    notes.lacks_extensions = true;
    context = vulkan_only_context();
    assert_error(baton_inline_module_create(context, &fatbin, &module), BATON_ERROR_UNSUPPORTED,
                 "VK_NVX_binary_import");
    baton_context_destroy(&context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_is_loaded_once_launched_and_freed),
        cmocka_unit_test(textures_have_all_64_bits_or_are_refused),
        cmocka_unit_test(what_cannot_work_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
