#include "gpu/vulkan/timer.h"

#include "gpu/platform.h"

#define MAX_TIME_DOMAINS 8

static enum status find_host_clock(struct vulkan_timer *timer)
{
    const struct adapter *adapter = &timer->gpu->adapter;
    if (!adapter->has_calibrated_timestamps)
        return STATUS_OK;

    VkTimeDomainEXT domains[MAX_TIME_DOMAINS];
    uint32_t count = MAX_TIME_DOMAINS;
    TRY(VK(vkGetPhysicalDeviceCalibrateableTimeDomainsEXT, adapter->handle, &count, domains));
    for (uint32_t i = 0; i < count; i++)
        timer->can_calibrate |= domains[i] == gpu_platform.host_clock;
    return STATUS_OK;
}

static enum status read_clocks(const void *source, uint64_t *ticks, struct clock_reading *reading)
{
    const struct gpu *gpu = source;
    const VkCalibratedTimestampInfoEXT clocks[] = {
        {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL, VK_TIME_DOMAIN_DEVICE_EXT},
        {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL, gpu_platform.host_clock},
    };
    uint64_t readings[2];
    uint64_t deviation = 0;
    TRY(VK(vkGetCalibratedTimestampsEXT, gpu->device, 2, clocks, readings, &deviation));
    *ticks = readings[0];
    reading->host_us = host_clock_in_us(readings[1]);
    reading->error_us = (double)deviation / 1e3;
    return STATUS_OK;
}

enum status vulkan_timer_create(struct vulkan_timer *timer, const struct gpu *gpu,
                                enum timing timing)
{
    if (timing == TIMING_OFF || gpu->adapter.timestamp_bits == 0)
        return STATUS_OK;
    timer->gpu = gpu;
    timer->times_kernels = timing == TIMING_KERNELS;
    timer->clock.tick_ns = gpu->adapter.properties.limits.timestampPeriod;
    timer->clock.bits = gpu->adapter.timestamp_bits;
    const VkQueryPoolCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = MAX_SLOTS * MARK_COUNT,
    };
    TRY(VK_CREATE(vkCreateQueryPool, gpu->device, &create, &timer->pool));
    vkResetQueryPool(gpu->device, timer->pool, 0, create.queryCount);
    return find_host_clock(timer);
}

void vulkan_timer_destroy(struct vulkan_timer *timer)
{
    if (timer->pool)
        vkDestroyQueryPool(timer->gpu->device, timer->pool, NULL);
    *timer = (struct vulkan_timer){0};
}

void vulkan_timer_mark(struct vulkan_timer *timer, VkCommandBuffer commands, uint32_t slot,
                       enum gpu_mark mark)
{
    if (!timer->pool || (mark == MARK_RELEASED && !timer->times_kernels))
        return;
    // At any earlier stage, a start would be stamped while the queue still waits for CUDA.
    vkCmdWriteTimestamp2KHR(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, timer->pool,
                            slot * MARK_COUNT + mark);
    timer->slots[slot].is_written[mark] = true;
}

void vulkan_timer_mark_kernel(struct vulkan_timer *timer, VkCommandBuffer commands, uint32_t slot,
                              const char *name)
{
    struct gpu_marks *marks = &timer->slots[slot];
    if (!timer->times_kernels)
        return;
    vulkan_timer_mark(timer, commands, slot, MARK_FIRST_KERNEL + marks->kernel_count);
    marks->kernels[marks->kernel_count++] = name;
}

enum status vulkan_timer_read(struct vulkan_timer *timer, uint32_t slot,
                              struct frame_result *result)
{
    if (!timer->pool)
        return STATUS_OK;

    struct gpu_marks marks = timer->slots[slot];
    timer->slots[slot] = (struct gpu_marks){0};
    for (uint32_t mark = 0; mark < MARK_COUNT; mark++) {
        if (marks.is_written[mark])
            TRY(VK(vkGetQueryPoolResults, timer->gpu->device, timer->pool, slot * MARK_COUNT + mark,
                   1, sizeof(uint64_t), &marks.ticks[mark], sizeof(uint64_t),
                   VK_QUERY_RESULT_64_BIT));
    }
    vkResetQueryPool(timer->gpu->device, timer->pool, slot * MARK_COUNT,
                     MARK_FIRST_KERNEL + (uint32_t)marks.kernel_count);

    return gpu_clock_convert(&timer->clock, &marks, timer->can_calibrate ? read_clocks : NULL,
                             timer->gpu, result);
}
