#include "timing/gpu_timer.h"

#include <math.h>

#include "core/clock.h"

#define CALIBRATION_LIFE_US 1e6 // The two clocks drift apart.
#define MAX_TIME_DOMAINS 8

static enum status find_host_clock(struct gpu_timer *timer)
{
    const struct adapter *adapter = &timer->gpu->adapter;
    if (!adapter->has_calibrated_timestamps)
        return STATUS_OK;

    VkTimeDomainEXT domains[MAX_TIME_DOMAINS];
    uint32_t count = MAX_TIME_DOMAINS;
    TRY(VK(vkGetPhysicalDeviceCalibrateableTimeDomainsEXT, adapter->handle, &count, domains));
    for (uint32_t i = 0; i < count; i++)
        timer->can_calibrate |= domains[i] == VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT;
    return STATUS_OK;
}

static enum status calibrate(struct gpu_timer *timer)
{
    const VkCalibratedTimestampInfoEXT clocks[] = {
        {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL, VK_TIME_DOMAIN_DEVICE_EXT},
        {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL, VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT},
    };
    uint64_t readings[2];
    uint64_t deviation = 0;
    TRY(VK(vkGetCalibratedTimestampsEXT, timer->gpu->device, 2, clocks, readings, &deviation));
    timer->calibration_ticks = readings[0];
    timer->calibration_us = (double)readings[1] / 1e3;
    return STATUS_OK;
}

enum status gpu_timer_create(struct gpu_timer *timer, const struct gpu *gpu)
{
    if (gpu->adapter.timestamp_bits == 0)
        return STATUS_OK;
    timer->gpu = gpu;
    const VkQueryPoolCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = MAX_SLOTS * MARK_COUNT,
    };
    TRY(VK(vkCreateQueryPool, gpu->device, &create, NULL, &timer->pool));
    vkResetQueryPool(gpu->device, timer->pool, 0, create.queryCount);
    TRY(find_host_clock(timer));
    return timer->can_calibrate ? calibrate(timer) : STATUS_OK;
}

void gpu_timer_destroy(struct gpu_timer *timer)
{
    if (timer->pool)
        vkDestroyQueryPool(timer->gpu->device, timer->pool, NULL);
    *timer = (struct gpu_timer){0};
}

void gpu_timer_mark(const struct gpu_timer *timer, VkCommandBuffer commands, uint32_t slot,
                    enum gpu_mark mark)
{
    // At any earlier stage, a start would be stamped while the queue still waits for CUDA.
    if (timer->pool)
        vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, timer->pool,
                             slot * MARK_COUNT + mark);
}

// Negative if `to` is the earlier. The counter may have fewer than 64 bits, and wraps.
static double span_us(const struct gpu_timer *timer, uint64_t from, uint64_t to)
{
    const struct adapter *adapter = &timer->gpu->adapter;
    const uint64_t mask = UINT64_MAX >> (64 - adapter->timestamp_bits);
    const uint64_t forward = (to - from) & mask;
    const double ticks = forward <= mask / 2 ? (double)forward : -(double)((from - to) & mask);
    return ticks * adapter->properties.limits.timestampPeriod / 1e3;
}

enum status gpu_timer_read(struct gpu_timer *timer, uint32_t slot, struct stage_times *out)
{
    *out = (struct stage_times){NAN, NAN, NAN, NAN, NAN, NAN};
    if (!timer->pool)
        return STATUS_OK;

    uint64_t at[MARK_COUNT];
    TRY(VK(vkGetQueryPoolResults, timer->gpu->device, timer->pool, slot * MARK_COUNT, MARK_COUNT,
           sizeof at, at, sizeof *at, VK_QUERY_RESULT_64_BIT));
    vkResetQueryPool(timer->gpu->device, timer->pool, slot * MARK_COUNT, MARK_COUNT);

    out->render = span_us(timer, at[MARK_RENDER_START], at[MARK_RENDER_END]);
    out->render_to_present = span_us(timer, at[MARK_RENDER_END], at[MARK_PRESENT_START]);
    out->present = span_us(timer, at[MARK_PRESENT_START], at[MARK_PRESENT_END]);
    if (timer->has_previous_end)
        out->since_previous = span_us(timer, timer->previous_end, at[MARK_PRESENT_END]);
    timer->previous_end = at[MARK_PRESENT_END];
    timer->has_previous_end = true;

    if (timer->can_calibrate) {
        if (clock_us() - timer->calibration_us > CALIBRATION_LIFE_US)
            TRY(calibrate(timer));
        out->completed_at =
            timer->calibration_us + span_us(timer, timer->calibration_ticks, at[MARK_PRESENT_END]);
    }
    return STATUS_OK;
}
