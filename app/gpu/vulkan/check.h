#pragma once

#include <string.h>

#include <volk.h>

#include "base/status.h"
#include "base/watchdog.h"

// Calls a Vulkan function and yields a status, with a message that names a failed call.
#define VK(function, ...) vk_check(#function, function(__VA_ARGS__))

// Like VK, for a function that creates an object. Vulkan leaves *out undefined on failure, and this
// clears it, so that destroying it is still safe.
#define VK_CREATE(function, parent, info, out) \
    vk_check_created(#function, function(parent, info, NULL, out), out, sizeof *(out))

const char *vk_result_name(VkResult result);

static inline enum status vk_check(const char *call, VkResult result)
{
    if (result == VK_SUCCESS)
        return STATUS_OK;
    if (result == VK_ERROR_DEVICE_LOST)
        TRY(watchdog_probe());
    return FAIL(STATUS_FAILED, "%s failed: %s (%d)", call, vk_result_name(result), (int)result);
}

static inline enum status vk_check_created(const char *call, VkResult result, void *out,
                                           size_t bytes)
{
    if (result != VK_SUCCESS)
        memset(out, 0, bytes);
    return vk_check(call, result);
}
