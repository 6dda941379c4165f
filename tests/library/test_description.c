// What each API is told about an image, on a device that would export anything.
#include "context.h"
#include "image_description.h"
#include "support/library.h"

static VkResult allow_export(VkPhysicalDevice device, const VkPhysicalDeviceImageFormatInfo2 *query,
                             VkImageFormatProperties2 *answer)
{
    (void)device, (void)query;
    VkExternalImageFormatProperties *external = answer->pNext;
    external->externalMemoryProperties.externalMemoryFeatures =
        VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT;
    answer->imageFormatProperties.maxExtent = (VkExtent3D){4096, 4096, 100};
    answer->imageFormatProperties.maxMipLevels = 13;
    answer->imageFormatProperties.maxArrayLayers = 256;
    return VK_SUCCESS;
}

static void allow_storage(VkPhysicalDevice device, VkFormat format, VkFormatProperties *answer)
{
    (void)device;
    answer->optimalTilingFeatures =
        format == VK_FORMAT_B8G8R8A8_SRGB ? 0 : VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;
}

static baton_result describe(const baton_image_params *params, baton_image_description *out)
{
    static baton_context context = {
        .params.device = (VkDevice)&context,
        .vk.vkGetPhysicalDeviceFormatProperties = allow_storage,
        .vk.vkGetPhysicalDeviceImageFormatProperties2 = allow_export,
    };
    return baton_image_describe(&context, params, VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT, out);
}

static void check_array(baton_image_params params, size_t depth, unsigned flags)
{
    baton_image_description made;
    params.width = params.height = 64;
    assert_baton(describe(&params, &made));
    assert_int_equal(made.cuda.arrayDesc.Depth, depth);
    assert_int_equal(made.cuda.arrayDesc.Flags, CUDA_ARRAY3D_SURFACE_LDST | flags);
    assert_int_equal(made.vulkan.arrayLayers, depth ? depth : 1);
    assert_int_equal(made.cuda.numLevels, made.vulkan.mipLevels);
}

#define CUBE VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT

TEST(layers_cubes_and_levels_are_the_same_to_both_apis)
{
    check_array((baton_image_params){.mip_levels = 7}, 0, 0);
    check_array((baton_image_params){.layers = 6}, 6, CUDA_ARRAY3D_LAYERED);
    check_array((baton_image_params){.flags = BATON_IMAGE_LAYERED}, 1, CUDA_ARRAY3D_LAYERED);
    check_array((baton_image_params){.create_flags = CUBE}, 6, CUDA_ARRAY3D_CUBEMAP);
    check_array((baton_image_params){.create_flags = CUBE, .layers = 12}, 12,
                CUDA_ARRAY3D_CUBEMAP | CUDA_ARRAY3D_LAYERED);

    baton_image_description made;
    assert_baton(describe(&(baton_image_params){131, 77, .mip_levels = 4, .layers = 3}, &made));
    assert_true(made.vulkan.mipLevels == 4 && made.cuda.numLevels == 8); // For the layers' spacing.
    assert_baton(describe(&(baton_image_params){4, 4, .depth = 64, .mip_levels = 7}, &made));
    assert_true(made.vulkan.imageType == VK_IMAGE_TYPE_3D && made.cuda.arrayDesc.Depth == 64);
    assert_int_equal(made.cuda.arrayDesc.Flags, CUDA_ARRAY3D_SURFACE_LDST);
}

TEST(an_srgb_image_is_decoded_as_it_is_read_and_is_not_for_storage)
{
    baton_image_description made;
    assert_baton(describe(&(baton_image_params){8, 8, .format = VK_FORMAT_B8G8R8A8_SRGB}, &made));
    assert_true(made.read_flags == CU_TRSF_SRGB &&
                !(made.vulkan.usage & VK_IMAGE_USAGE_STORAGE_BIT));
}

TEST(what_cannot_be_shared_is_refused_with_its_cause)
{
    baton_image_description made;
    static const struct {
        baton_image_params params;
        const char *cause;
    } refused[] = {
        {{64, 64, .mip_levels = 8}, "8 mip levels"},
        {{64, 64, .mip_levels = 40}, "40 mip levels"},
        {{64, 64, .layers = 257}, "256 layers"},
        {{64, 32, .create_flags = CUBE}, "square"},
        {{64, 64, .layers = 7, .create_flags = CUBE}, "multiple of 6"},
        {{64, 64, .create_flags = VK_IMAGE_CREATE_SPARSE_BINDING_BIT}, "create_flags"},
        {{64, 64, .depth = 101}, "a depth of 101"},
        {{64, 64, .depth = 4, .layers = 2}, "cannot have layers"},
        {{64, 64, .format = VK_FORMAT_D24_UNORM_S8_UINT},
         "(D24_UNORM_S8_UINT) cannot be shared: use D32"},
        {{64, 64, .format = VK_FORMAT_G8_B8R8_2PLANE_420_UNORM},
         "(NV12) cannot be shared: copy its planes"},
        {{64, 64, .format = VK_FORMAT_BC7_SRGB_BLOCK}, "compressed blocks"},
        {{64, 64, .format = VK_FORMAT_A4R4G4B4_UNORM_PACK16}, "does not know"},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_int_not_equal(describe(&refused[i].params, &made), BATON_OK);
        assert_contains(baton_error_message(), refused[i].cause);
    }
}

TEST(one_description_gives_both_apis_settings)
{
    baton_image_description made;
    baton_image_params params = {.width = 515, .height = 201};
    assert_baton(describe(&params, &made));
    assert_int_equal(made.vulkan.format, VK_FORMAT_R16G16B16A16_SFLOAT);
    assert_int_equal(made.cuda.arrayDesc.Format, CU_AD_FORMAT_HALF);
    assert_true(made.cuda.arrayDesc.Width == 515 && made.cuda.arrayDesc.Depth == 0);
    assert_int_equal(made.cuda.arrayDesc.Flags, CUDA_ARRAY3D_SURFACE_LDST);

    params.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    assert_baton(describe(&params, &made));
    assert_true(made.cuda.arrayDesc.Flags & CUDA_ARRAY3D_COLOR_ATTACHMENT);

    assert_false(made.must_be_dedicated);
    assert_baton(describe(&(baton_image_params){8, 8, .format = VK_FORMAT_D16_UNORM}, &made));
    assert_true(made.must_be_dedicated);

    params.width = 5000;
    assert_error(describe(&params, &made), BATON_ERROR_UNSUPPORTED, "4096");
    params.format = VK_FORMAT_R8G8B8_UNORM;
    assert_error(describe(&params, &made), BATON_ERROR_UNSUPPORTED, "R8G8B8A8_UNORM");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layers_cubes_and_levels_are_the_same_to_both_apis),
        cmocka_unit_test(an_srgb_image_is_decoded_as_it_is_read_and_is_not_for_storage),
        cmocka_unit_test(what_cannot_be_shared_is_refused_with_its_cause),
        cmocka_unit_test(one_description_gives_both_apis_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
