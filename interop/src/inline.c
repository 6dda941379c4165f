// Kernels in a Vulkan command buffer, through VK_NVX_binary_import and VK_NVX_image_view_handle.
#include <baton/inline.h>

#include <stdlib.h>
#include <string.h>

#include "context.h"
#include "error.h"

#define MAX_SHARED_BYTES 8192

// This is VkCuModuleTexturingModeCreateInfoNVX, which older Vulkan headers lack.
#define TEXTURING_MODE_TYPE 1000029004
typedef struct texturing_mode {
    uint32_t sType;
    const void *pNext;
    VkBool32 use64bitTexturing;
} texturing_mode;

struct baton_inline_kernel {
    const baton_context *context;
    VkCuFunctionNVX function;
    baton_inline_kernel *next;
    char name[];
};

struct baton_inline_module {
    baton_context *context;
    VkCuModuleNVX handle;
    baton_inline_kernel *kernels;
};

static baton_result check_extensions(const baton_context *context)
{
    BATON_TRY(baton_context_check_has_vulkan(context));
    if (!context->vk.has_inline)
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "the VkDevice cannot run kernels: create it with VK_NVX_binary_import "
                          "and VK_NVX_image_view_handle, which only NVIDIA's driver has");
    return BATON_OK;
}

static baton_result check_textures(const baton_context *context)
{
    BATON_TRY(check_extensions(context));
    if (!context->vk.vkGetImageViewHandle64NVX)
        return BATON_FAIL(
            context, BATON_ERROR_UNSUPPORTED,
            "textures need revision 3 of VK_NVX_image_view_handle: update the driver");
    return BATON_OK;
}

static baton_result load(baton_inline_module *module, const baton_inline_module_params *params)
{
    const texturing_mode wide = {TEXTURING_MODE_TYPE, .use64bitTexturing = VK_TRUE};
    const VkCuModuleCreateInfoNVX create = {
        .sType = VK_STRUCTURE_TYPE_CU_MODULE_CREATE_INFO_NVX,
        .pNext = params->flags & BATON_INLINE_TEXTURES ? &wide : NULL,
        .dataSize = params->code_bytes,
        .pData = params->code,
    };
    const baton_context *context = module->context;
    VkCuModuleNVX handle = VK_NULL_HANDLE;
    const VkResult result =
        context->vk.vkCreateCuModuleNVX(context->params.device, &create, NULL, &handle);
    if (result == VK_ERROR_INITIALIZATION_FAILED)
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "vkCreateCuModuleNVX refused the code: it is damaged, was not built for "
                          "this GPU, or is from a toolkit newer than the driver");
    BATON_TRY(baton_vulkan_check(context, "vkCreateCuModuleNVX", result));
    module->handle = handle;
    return BATON_OK;
}

baton_result baton_inline_module_create(baton_context *context,
                                        const baton_inline_module_params *params,
                                        baton_inline_module **out)
{
    BATON_BEGIN(context, out, context && params);
    if (!params->code || params->code_bytes == 0)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "a module needs its code and its size");
    BATON_TRY(BATON_CHECK_KNOWN(context, params, params->flags & ~(uint64_t)BATON_INLINE_TEXTURES));
    BATON_TRY(params->flags ? check_textures(context) : check_extensions(context));

    baton_inline_module *module = calloc(1, sizeof *module);
    if (!module)
        return BATON_FAIL(context, BATON_ERROR_OUT_OF_MEMORY, "no host memory for a module");
    module->context = baton_context_retain(context);

    const baton_result result = load(module, params);
    if (result != BATON_OK)
        baton_inline_module_destroy(&module);
    *out = module;
    return result;
}

void baton_inline_module_destroy(baton_inline_module **handle)
{
    if (!handle || !*handle)
        return;
    baton_inline_module *module = *handle;
    *handle = NULL;

    const baton_context *context = module->context;
    while (module->kernels) {
        baton_inline_kernel *kernel = module->kernels;
        module->kernels = kernel->next;
        context->vk.vkDestroyCuFunctionNVX(context->params.device, kernel->function, NULL);
        free(kernel);
    }
    if (module->handle)
        context->vk.vkDestroyCuModuleNVX(context->params.device, module->handle, NULL);
    baton_context_destroy(&module->context);
    free(module);
}

static baton_result add_kernel(baton_inline_module *module, const char *name)
{
    const baton_context *context = module->context;
    const size_t name_bytes = strlen(name) + 1;
    baton_inline_kernel *kernel = calloc(1, sizeof *kernel + name_bytes);
    if (!kernel)
        return BATON_FAIL(context, BATON_ERROR_OUT_OF_MEMORY, "no host memory for a kernel");
    memcpy(kernel->name, name, name_bytes);

    const VkCuFunctionCreateInfoNVX create = {
        .sType = VK_STRUCTURE_TYPE_CU_FUNCTION_CREATE_INFO_NVX,
        .module = module->handle,
        .pName = kernel->name,
    };
    const VkResult result =
        context->vk.vkCreateCuFunctionNVX(context->params.device, &create, NULL, &kernel->function);
    if (result != VK_SUCCESS) {
        free(kernel);
        return result == VK_ERROR_INITIALIZATION_FAILED
                   ? BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                                "the module has no kernel \"%s\" that can be loaded", name)
                   : baton_vulkan_check(context, "vkCreateCuFunctionNVX", result);
    }
    kernel->context = context;
    kernel->next = module->kernels;
    module->kernels = kernel;
    return BATON_OK;
}

baton_result baton_inline_module_kernel(baton_inline_module *module, const char *name,
                                        const baton_inline_kernel **out)
{
    BATON_BEGIN(module ? module->context : NULL, out, module && name);
    for (*out = module->kernels; *out; *out = (*out)->next) {
        if (strcmp((*out)->name, name) == 0)
            return BATON_OK;
    }
    BATON_TRY(add_kernel(module, name));
    *out = module->kernels;
    return BATON_OK;
}

baton_result baton_inline_surface(const baton_context *context, VkImageView view, CUsurfObject *out)
{
    BATON_BEGIN(context, out, context && view);
    BATON_TRY(check_extensions(context));

    const VkImageViewHandleInfoNVX query = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_HANDLE_INFO_NVX,
        .imageView = view,
        .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    };
    // A kernel's 64-bit surface object is the view's 32-bit handle, widened.
    *out = context->vk.vkGetImageViewHandleNVX(context->params.device, &query);
    if (*out == 0)
        return BATON_FAIL(context, BATON_ERROR_VULKAN,
                          "vkGetImageViewHandleNVX gave no handle: check the image's usage");
    return BATON_OK;
}

baton_result baton_inline_texture(const baton_context *context, VkImageView view, VkSampler sampler,
                                  CUtexObject *out)
{
    BATON_BEGIN(context, out, context && view && sampler);
    BATON_TRY(check_textures(context));

    const VkImageViewHandleInfoNVX query = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_HANDLE_INFO_NVX,
        .imageView = view,
        .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
        .sampler = sampler,
    };
    *out = context->vk.vkGetImageViewHandle64NVX(context->params.device, &query);
    if (*out == 0)
        return BATON_FAIL(context, BATON_ERROR_VULKAN,
                          "vkGetImageViewHandle64NVX gave no handle: check the image's usage");
    return BATON_OK;
}

// Recording a launch returns no result, and the validation layers do not check it, so mistakes are
// caught here.
static baton_result check_launch(VkCommandBuffer commands, const baton_inline_launch *launch)
{
    if (!commands || !launch || !launch->kernel)
        return BATON_FAIL(NULL, BATON_ERROR_INVALID_ARGUMENT,
                          "a launch needs a command buffer and a kernel");
    const baton_context *context = launch->kernel->context;
    const char *name = launch->kernel->name;
    BATON_TRY(BATON_CHECK_KNOWN(context, launch, 0));
    if (launch->grid[0] == 0 || launch->block[0] == 0)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT, "%s needs a grid and a block",
                          name);
    if (launch->argument_count > 0 && !launch->arguments)
        return BATON_FAIL(context, BATON_ERROR_INVALID_ARGUMENT,
                          "argument_count is %u, but arguments is NULL", launch->argument_count);
    if (launch->shared_bytes > MAX_SHARED_BYTES)
        return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                          "%s asks for %u bytes of dynamic shared memory; over %d may hang the GPU",
                          name, launch->shared_bytes, MAX_SHARED_BYTES);
    return BATON_OK;
}

static uint32_t or_one(uint32_t side)
{
    return side ? side : 1;
}

baton_result baton_inline_record(VkCommandBuffer commands, const baton_inline_launch *launch)
{
    BATON_TRY(check_launch(commands, launch));
    const VkCuLaunchInfoNVX info = {
        .sType = VK_STRUCTURE_TYPE_CU_LAUNCH_INFO_NVX,
        .function = launch->kernel->function,
        .gridDimX = launch->grid[0],
        .gridDimY = or_one(launch->grid[1]),
        .gridDimZ = or_one(launch->grid[2]),
        .blockDimX = launch->block[0],
        .blockDimY = or_one(launch->block[1]),
        .blockDimZ = or_one(launch->block[2]),
        .sharedMemBytes = launch->shared_bytes,
        .paramCount = launch->argument_count,
        .pParams = launch->arguments,
    };
    launch->kernel->context->vk.vkCmdCuLaunchKernelNVX(commands, &info);
    return BATON_OK;
}
