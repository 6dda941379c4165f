// A cmocka group's set-up for tests of libbaton: a device with validation on, a context and a
// stream.
#pragma once

#include "base/validation.h"
#include "gpu/cuda/description.h"
#include "gpu/vulkan/commands.h"
#include "gpu/vulkan/resources.h"
#include "hardware/gpu_test.h"

static struct gpu gpu;
static baton_context_params device_params;
static baton_context *context;
static CUstream stream;

static void start_cuda(void)
{
    device_params = interop_params_for(&gpu);
    assert_baton(baton_context_create(&device_params, &context));
    assert_ok(cuda_load());
    assert_ok(CU(cuCtxSetCurrent, baton_context_cuda_context(context)));
    assert_ok(CU(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING));
}

static inline int start_both_apis(void **state)
{
    (void)state;
    assert_ok(gpu_create(&gpu, &(struct instance_params){.validate = true},
                         &(struct adapter_choice){.cuda_index = cuda_index_of}));
    start_cuda();
    return 0;
}

// A test of its own, since cmocka does not count a failure in a group's teardown.
TEST(everything_closes_with_no_validation_report)
{
    assert_ok(CU(cuStreamDestroy, stream));
    baton_context_destroy(&context);
    gpu_destroy(&gpu);
    assert_ok(validation_verdict());
}

// Every level and layer, from nothing.
static inline void record_all_into_copy_target(VkCommandBuffer commands, VkImage image,
                                               VkImageAspectFlags aspect)
{
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
        .image = image,
        .subresourceRange = {aspect, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS},
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}
